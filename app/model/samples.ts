export const SAMPLE_TYPES = ['u8', 'i8', 'u16', 'i16', 'f32', 'f64'] as const;
export type SampleType = (typeof SAMPLE_TYPES)[number];

export const SAMPLE_ARRAYS = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;
export type Samples = Uint8Array | Int8Array | Uint16Array | Int16Array | Float32Array | Float64Array;

export type Interval = readonly [low: number, high: number];

export const bytesPerSample = (type: SampleType): number => SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
export const isFloat = (type: SampleType): boolean => type.startsWith('f');
export const isSigned = (type: SampleType): boolean => type.startsWith('i');

/** The depth of an integer type whose every bit is used. */
export const fullDepth = (type: SampleType): number | undefined =>
  isFloat(type) ? undefined : 8 * bytesPerSample(type);

/** Black to white: every code of that depth, or 0 to 1 where there is none. */
export function nominalRange(type: SampleType, depth: number | undefined = fullDepth(type)): Interval {
  if (depth === undefined) return [0, 1];
  return isSigned(type) ? [-(2 ** (depth - 1)), 2 ** (depth - 1) - 1] : [0, 2 ** depth - 1];
}
