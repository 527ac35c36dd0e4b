export const FILTERS = [
  'nearest',
  'linear',
  'cubic',
  'bspline',
  'catmull-rom',
  'b05c03',
  'super',
  'lanczos',
  'lanczos-advanced',
  'sinc',
] as const;
export type FilterName = (typeof FILTERS)[number];

export interface Kernel {
  /** The weight is 0 from this distance on. */
  radius: number;
  weight(distance: number): number;
}

// Exactly 0 at whole numbers, so that factor 1 with a whole shift copies samples.
const sinc = (x: number): number => (Number.isInteger(x) ? Number(x === 0) : Math.sin(Math.PI * x) / (Math.PI * x));

const lanczos = (lobes: number): Kernel => ({ radius: lobes, weight: (x) => sinc(x) * sinc(x / lobes) });

const mitchell = (b: number, c: number): Kernel => ({
  radius: 2,
  weight: (x) =>
    x < 1
      ? (((12 - 9 * b - 6 * c) * x + (12 * b + 6 * c - 18)) * x * x + 6 - 2 * b) / 6
      : ((2 - x) ** 2 * (b * (2 - x) + 6 * c * (1 - x))) / 6,
});

const lagrange: Kernel = {
  radius: 2,
  weight: (x) => (x < 1 ? ((x + 1) * (x - 1) * (x - 2)) / 2 : ((1 - x) * (x - 2) * (x - 3)) / 6),
};

/** The filters that weigh samples by their distance; `nearest` and `super` go by area instead. */
export function kernelOf(filter: Exclude<FilterName, 'nearest' | 'super'>, lobes: number): Kernel {
  switch (filter) {
    case 'linear':
      return { radius: 1, weight: (x) => 1 - x };
    case 'cubic':
      return lagrange;
    case 'bspline':
      return mitchell(1, 0);
    case 'catmull-rom':
      return mitchell(0, 0.5);
    case 'b05c03':
      return mitchell(0.5, 0.3);
    case 'lanczos':
    case 'lanczos-advanced':
      return lanczos(3);
    case 'sinc':
      return lanczos(lobes);
  }
}
