import type { Transfer } from './meaning.ts';

export const CURVES = ['srgb', 'bt709', 'pq', 'hlg'] as const;
/** A named curve, or a plain gamma. */
export type CurveName = (typeof CURVES)[number] | number;

/** `slope * x` under the knee, and `(scale * x + lift) ** power * gain + offset` from it on. */
type PowerCurve = { form: 'power' } & Record<'knee' | 'slope' | 'scale' | 'lift' | 'power' | 'gain' | 'offset', number>;
/** `scale` turns linear light, whose white is 1, into the 0 to 1 of BT.2100. */
type Bt2100Curve = { form: `${'from' | 'to'}${'Pq' | 'Hlg'}`; scale: number };
export type Curve = PowerCurve | Bt2100Curve;

/** The knee is in linear light. */
const CONSTANTS = {
  srgb: { knee: 0.0031308, slope: 12.92, lift: 0.055, gamma: 2.4 },
  bt709: { knee: 0.018, slope: 4.5, lift: 0.099, gamma: 1 / 0.45 },
};

/** BT.2408's white of paper and graphics. It is 1 in linear light. */
export const REFERENCE_WHITE_NITS = 203;
const PQ = { nits: 10000, m1: 2610 / 16384, m2: 2523 / 32, c1: 107 / 128, c2: 2413 / 128, c3: 2392 / 128 };
/** On BT.2100's reference display. */
const HLG = { nits: 1000, gamma: 1.2, a: 0.17883277, b: 0.28466892, c: 0.55991073 };
const WHITES = { pq: REFERENCE_WHITE_NITS / PQ.nits, hlg: (REFERENCE_WHITE_NITS / HLG.nits) ** (1 / HLG.gamma) };

export const isBt2100 = (transfer: Transfer | undefined): transfer is 'pq' | 'hlg' =>
  transfer === 'pq' || transfer === 'hlg';

/** PNG prescribes a gamma of 2.2 as the way to say sRGB to older programs. */
export const isPlainSrgbGamma = (transfer: Transfer): boolean =>
  typeof transfer === 'number' && Math.abs(transfer - 2.2) < 0.03;

type Direction = 'encode' | 'decode';

function powerCurveOf(name: Exclude<CurveName, 'pq' | 'hlg'>, direction: Direction): PowerCurve {
  const { knee, slope, lift, gamma } =
    typeof name === 'number' ? { knee: 0, slope: 1, lift: 0, gamma: name } : CONSTANTS[name];
  const form = 'power';
  if (direction === 'encode')
    return { form, knee, slope, scale: 1, lift: 0, power: 1 / gamma, gain: 1 + lift, offset: -lift };
  const scale = 1 / (1 + lift);
  return { form, knee: knee * slope, slope: 1 / slope, scale, lift: lift * scale, power: gamma, gain: 1, offset: 0 };
}

/** Decoding gives linear light, and encoding takes it. */
export function curveOf(name: CurveName, direction: Direction): Curve {
  if (!isBt2100(name)) return powerCurveOf(name, direction);
  return { form: `${direction === 'decode' ? 'from' : 'to'}${name === 'pq' ? 'Pq' : 'Hlg'}`, scale: WHITES[name] };
}

const applied = ({ knee, slope, scale, lift, power, gain, offset }: PowerCurve, x: number): number =>
  x < knee ? slope * x : (scale * x + lift) ** power * gain + offset;

const TO_SRGB = powerCurveOf('srgb', 'encode');
export const srgbOfLight = (light: number): number => applied(TO_SRGB, light);

/** The signal is not negative. HLG gives the scene's light, which a display multiplies by `hlgGain`. */
export function lightOfSignal(transfer: Transfer, signal: number): number {
  if (!isBt2100(transfer)) return applied(powerCurveOf(transfer === 'linear' ? 1 : transfer, 'decode'), signal);
  if (transfer === 'hlg') {
    // Limited range has codes up to 109%.
    const coded = Math.min(signal, 1.1);
    return (coded <= 0.5 ? coded ** 2 / 3 : (Math.exp((coded - HLG.c) / HLG.a) + HLG.b) / 12) / WHITES.hlg;
  }
  const root = Math.min(signal, 1) ** (1 / PQ.m2);
  return (Math.max(root - PQ.c1, 0) / (PQ.c2 - PQ.c3 * root)) ** (1 / PQ.m1) / WHITES.pq;
}

export const hlgGain = (sceneLuminance: number): number => sceneLuminance ** (HLG.gamma - 1);

export function pqOfNits(nits: number): number {
  const power = (nits / PQ.nits) ** PQ.m1;
  return ((PQ.c1 + PQ.c2 * power) / (1 + PQ.c3 * power)) ** PQ.m2;
}

const TRANSFER_NAMES = { linear: 'linear light', srgb: 'sRGB', bt709: 'BT.709', pq: 'PQ', hlg: 'HLG' };

export const transferName = (transfer: Transfer): string =>
  typeof transfer === 'number' ? `gamma ${Number(transfer.toFixed(3))}` : TRANSFER_NAMES[transfer];
