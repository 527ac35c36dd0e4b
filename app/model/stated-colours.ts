// Whether two files that both say what their colours are disagree in effect, however each of them says it.
import type { Meaning, Primaries, Transfer } from './meaning.ts';
import { PRIMARIES, samePrimaries, usualPrimariesLike } from './primaries.ts';
import { isBt2100, isPlainSrgbGamma, lightOfSignal, srgbOfLight } from './transfer.ts';

/** The light at evenly spaced codes, from black to white. */
export type SampledCurve = readonly number[];

const CURVE_SAMPLES = 65;
/** In sRGB codes of 8 bits. Profiles that approximate sRGB with a short table lie within this. */
const CURVE_TOLERANCE = 2.5 / 255;

export const sampled = (light: (code: number) => number): SampledCurve =>
  Array.from({ length: CURVE_SAMPLES }, (_, index) => light(index / (CURVE_SAMPLES - 1)));

export const curveOfTransfer = (transfer: Transfer): SampledCurve => sampled((code) => lightOfSignal(transfer, code));

export function sameCurve(first: SampledCurve, second: SampledCurve): boolean {
  const seen = (light = 0): number => srgbOfLight(light);
  return first.every((light, index) => Math.abs(seen(light) - seen(second[index])) <= CURVE_TOLERANCE);
}

/** One curve for each channel, or a name for what has none. */
type Light = readonly SampledCurve[] | string;

interface Statement {
  light: Light;
  primaries: Primaries | undefined;
  words: string;
}

function lightOf(transfer: Transfer): Light {
  if (isBt2100(transfer)) return transfer;
  return [curveOfTransfer(isPlainSrgbGamma(transfer) ? 'srgb' : transfer)];
}

function statementOf({ model, origins, ...facts }: Meaning): Statement | undefined {
  const stated = <Name extends 'transfer' | 'primaries' | 'profile'>(name: Name) =>
    origins[name] === 'file' ? facts[name] : undefined;
  const [transfer, primaries, profile] = [stated('transfer'), stated('primaries'), stated('profile')];
  if (origins.transfer === 'user' || (transfer === undefined && !primaries && !profile)) return undefined;
  const words = [
    typeof transfer === 'number' ? `gamma ${Number(transfer.toFixed(3))}` : transfer && `the ${transfer} transfer`,
    primaries &&
      `${usualPrimariesLike(primaries)?.[0] ?? primaries.map((value) => value.toFixed(3)).join(' ')} primaries`,
  ];
  // Linear light may be of any primaries. A curve alone is shown with those of sRGB.
  const shownWith = primaries ?? (transfer === 'linear' ? undefined : PRIMARIES.sRGB);
  return {
    light: profile?.curves ?? profile?.digest ?? lightOf(transfer ?? 'srgb'),
    primaries: model === 'grey' ? undefined : shownWith,
    words: profile ? `the profile "${profile.name}"` : words.filter(Boolean).join(' with '),
  };
}

function sameLight(first: Light, second: Light): boolean {
  if (typeof first === 'string' || typeof second === 'string') return first === second;
  const of = (curves: readonly SampledCurve[], channel: number) => (curves[channel] ?? curves[0]) as SampledCurve;
  return [0, 1, 2].every((channel) => sameCurve(of(first, channel), of(second, channel)));
}

/** The sentence that says so, if equal samples would stand for different colours. A file that says nothing agrees with any. */
export function statedColoursDiffer(actual: Meaning, reference: Meaning): string | undefined {
  const [ours, theirs] = [statementOf(actual), statementOf(reference)];
  if (!ours || !theirs) return undefined;
  const sameGamut = !ours.primaries || !theirs.primaries || samePrimaries(ours.primaries, theirs.primaries);
  if (sameGamut && sameLight(ours.light, theirs.light)) return undefined;
  const other = ours.words === theirs.words ? 'another of that name' : theirs.words;
  return `The stated colours differ: the file states ${ours.words}, and the reference ${other}.`;
}
