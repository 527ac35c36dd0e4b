export const CURVES = ['srgb', 'bt709'] as const;
/** A named curve, or a plain gamma. */
export type CurveName = (typeof CURVES)[number] | number;

/** `slope * x` under the knee, and `(scale * x + lift) ** power * gain + offset` from it on. */
export type Curve = Record<'knee' | 'slope' | 'scale' | 'lift' | 'power' | 'gain' | 'offset', number>;

/** The knee is in linear light. */
const CONSTANTS = {
  srgb: { knee: 0.0031308, slope: 12.92, lift: 0.055, gamma: 2.4 },
  bt709: { knee: 0.018, slope: 4.5, lift: 0.099, gamma: 1 / 0.45 },
};

/** Decoding gives linear light, and encoding takes it. */
export function curveOf(name: CurveName, direction: 'encode' | 'decode'): Curve {
  const { knee, slope, lift, gamma } =
    typeof name === 'number' ? { knee: 0, slope: 1, lift: 0, gamma: name } : CONSTANTS[name];
  if (direction === 'encode')
    return { knee, slope, scale: 1, lift: 0, power: 1 / gamma, gain: 1 + lift, offset: -lift };
  const scale = 1 / (1 + lift);
  return { knee: knee * slope, slope: 1 / slope, scale, lift: lift * scale, power: gamma, gain: 1, offset: 0 };
}
