// How numbers are written for people. Rounding never makes a value look round, or different values look equal.

/** Enough to tell any two f32 values apart, and any two f64 values. */
const F32_DIGITS = 9;
const F64_DIGITS = 17;
const FIGURE_DIGITS = 7;
/** Beyond these, what has been computed holds only the noise of its arithmetic. */
const COMPUTED_DIGITS = 13;
/** Smaller and larger numbers take an exponent. */
const [LEAST_PLAIN, MOST_PLAIN] = [1e-4, 1e12];

function written(value: number): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  const size = Math.abs(value);
  return size === 0 || (size >= LEAST_PLAIN && size < MOST_PLAIN)
    ? String(value)
    : value.toExponential().replace('e+', 'e');
}

/** It keeps a whole number whole and a fraction a fraction, and ends in 0 only if the value does. */
function rounded(value: number, least: number): number {
  const isPlain = Math.abs(value) < MOST_PLAIN;
  if (!Number.isFinite(value) || (isPlain && Number.isInteger(value))) return value;
  for (let digits = least; digits < F64_DIGITS; digits++) {
    const text = value.toExponential(digits - 1);
    const near = Number(text);
    if (near === value) return near;
    if (!Number.isFinite(near) || (isPlain && Number.isInteger(near))) continue;
    // The f32 nearest to 0.1 is what everyone means by 0.1.
    if (!text.includes('0e') || (digits <= F32_DIGITS && Math.fround(near) === value)) return near;
  }
  return value;
}

/** With at least this many significant digits, unless fewer say it all: 1.00003 never reads 1. */
export const formatNumber = (value: number, digits = 5): string => written(rounded(value, digits));

/** A sample, with the fewest digits that tell it from its neighbours. What lies between two f32s is only a figure. */
export function formatSample(value: number, isDouble = false): string {
  if (isDouble) return written(value);
  if (Math.fround(value) !== value) return formatFigure(value, FIGURE_DIGITS);
  let digits = 1;
  while (digits < F32_DIGITS && Math.fround(rounded(value, digits)) !== value) digits++;
  return formatNumber(value, digits);
}

/** A value that an f32 holds is a sample, and has none. */
export const withoutNoise = (value: number): number =>
  Math.fround(value) === value ? value : Number(value.toPrecision(COMPUTED_DIGITS));

/** A figure that has been computed. It is `null` where it is undefined. */
export function formatFigure(figure: number | null, digits?: number): string {
  if (figure === null) return 'undefined';
  return formatNumber(withoutNoise(figure), digits);
}

/** Writes values that are read side by side, each with the digits that it takes to keep them apart and in order. */
export function distinctly(values: readonly number[], digits = 5): (value: number) => string {
  const sorted = [...new Set(values.filter(Number.isFinite))].sort((a, b) => a - b);
  const needed = new Map(sorted.map((value) => [value, digits]));
  const digitsOf = (value: number): number => needed.get(value) ?? digits;
  const shown = (value: number): number => rounded(value, digitsOf(value));
  for (let upper = 1; upper < sorted.length; upper++) {
    const pair = sorted.slice(upper - 1, upper + 1) as [number, number];
    if (shown(pair[0]) < shown(pair[1])) continue;
    for (const value of pair) needed.set(value, digitsOf(value) + 1);
    // The lower one has changed, and so is looked at again beside the one before it.
    upper = Math.max(upper - 2, 0);
  }
  return (value) => written(shown(value));
}

/** Figures that are read side by side, such as the ends of a range. Their noise goes, unless it is all that parts them. */
export function formatEach(figures: readonly number[], digits?: number): string[] {
  const tidy = figures.map(withoutNoise);
  const values = new Set(tidy).size === new Set(figures).size ? tidy : figures;
  return values.map(distinctly(values, digits));
}

/** A channel's least, greatest and mean sample, if it has any. */
export function formatLevels(
  { min, max, mean }: Record<'min' | 'max' | 'mean', number | null>,
  digits?: number,
): string[] | undefined {
  if (min === null || max === null || mean === null) return undefined;
  const tidy = withoutNoise(mean);
  const values = [min, max, tidy > min && tidy < max ? tidy : mean];
  return values.map(distinctly(values, digits));
}
