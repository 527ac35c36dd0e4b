// Fits a shift of up to two samples, and the filter that made it.
import { kernelOf } from '../model/filters.ts';
import { clamp, type Pair, perAxis } from '../model/geometry.ts';
import { kernelTaps } from '../model/taps.ts';
import { MARGIN, type Patches } from './patches.ts';
import { leastBy, otherSide, rounded, type Side } from './suspect.ts';

const FILTERS = ['linear', 'catmull-rom', 'cubic', 'lanczos'] as const;
type Filter = (typeof FILTERS)[number];

const REACH = 2;
const PROBE = 0.01;
/** Shifts this near to a whole number are taken for it. */
const SNAP = 0.025;
/** Filtering the actual image removes up to three quarters of its noise, which must not count as a better fit. */
const ACTUAL_HANDICAP = 5;

export interface ShiftFit {
  /** Of the actual image against the reference, right and down. */
  shift: Pair;
  filter: Filter;
  /** The image to resample. */
  side: Side;
  /** The squared error of the patches with that shift. */
  error: number;
}

/** The inner parts of one side's patches, moved right and down, one after the other. */
function moved({ width, height, patches }: Patches, side: Side, shift: Pair, filter: Filter | 'bspline'): Float64Array {
  const [across, down] = perAxis((axis) =>
    kernelTaps(kernelOf(filter, 3), MARGIN - shift[axis], 1, 2 * MARGIN + 1, 'clamp'),
  );
  const [stride, rows] = [width + 2 * MARGIN, height + down.weights.length - 1];
  const between = new Float64Array(width * rows);
  const result = new Float64Array(patches.length * width * height);
  for (const [index, patch] of patches.entries()) {
    between.fill(0);
    for (const [tap, weight] of across.weights.entries()) {
      for (let y = 0; y < rows; y++)
        addScaled(between, y * width, patch[side], (down.first + y) * stride + across.first + tap, width, weight);
    }
    for (const [tap, weight] of down.weights.entries()) {
      addScaled(result, index * width * height, between, tap * width, width * height, weight);
    }
  }
  return result;
}

function addScaled(
  target: Float64Array,
  to: number,
  source: Float64Array,
  from: number,
  count: number,
  weight: number,
): void {
  for (let i = 0; i < count; i++) (target[to + i] as number) += weight * (source[from + i] as number);
}

function minus(values: Float64Array, other: Float64Array): Float64Array {
  addScaled(values, 0, other, 0, values.length, -1);
  return values;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** One Gauss-Newton step of at most `limit`. Damping keeps stripes from sliding along themselves. */
function improve(residualAt: (shift: Pair) => Float64Array, [x, y]: Pair, limit: number): Pair {
  const here = residualAt([x, y]);
  const [dx, dy] = [minus(residualAt([x + PROBE, y]), here), minus(residualAt([x, y + PROBE]), here)];
  const damping = 1e-3 * (dot(dx, dx) + dot(dy, dy));
  const [xx, xy, yy, ex, ey] = [
    dot(dx, dx) + damping,
    dot(dx, dy),
    dot(dy, dy) + damping,
    dot(dx, here),
    dot(dy, here),
  ];
  const move = (from: number, numerator: number): number =>
    clamp(from + clamp((PROBE * numerator) / (xx * yy - xy * xy) || 0, -limit, limit), -REACH, REACH);
  return [move(x, xy * ey - yy * ex), move(y, xy * ex - xx * ey)];
}

const times = ([x, y]: Pair, factor: number): Pair => [x * factor, y * factor];
const tidy = (value: number): number => rounded(value, Math.abs(value - Math.round(value)) < SNAP ? 0 : 2);

/** Smooths both sides and moves each half way, so that neither noise nor blur pulls the estimate. */
function estimate(patches: Patches): Pair {
  const residualAt = (shift: Pair): Float64Array =>
    minus(
      moved(patches, 'reference', times(shift, 0.5), 'bspline'),
      moved(patches, 'actual', times(shift, -0.5), 'bspline'),
    );
  let shift: Pair = [0, 0];
  for (let round = 0, change = 1; round < 6 && change > PROBE; round++) {
    const next = improve(residualAt, shift, 1);
    change = Math.hypot(next[0] - shift[0], next[1] - shift[1]);
    shift = next;
  }
  return shift;
}

export function fitShift(patches: Patches): ShiftFit {
  const start = estimate(patches);
  const still = {
    actual: moved(patches, 'actual', [0, 0], 'linear'),
    reference: moved(patches, 'reference', [0, 0], 'linear'),
  };
  const residualAt = (side: Side, filter: Filter, shift: Pair): Float64Array =>
    minus(moved(patches, side, times(shift, side === 'actual' ? -1 : 1), filter), still[otherSide(side)]);
  function fitOf(side: Side, filter: Filter, exact: Pair): ShiftFit {
    const shift = perAxis((axis) => tidy(exact[axis]));
    const residual = residualAt(side, filter, shift);
    return { side, filter, shift, error: dot(residual, residual) };
  }
  const plain = fitOf('reference', 'linear', start);
  if (plain.shift.every(Number.isInteger)) return plain;
  const fits = FILTERS.flatMap((filter) => [
    fitOf('reference', filter, start),
    fitOf(
      'reference',
      filter,
      improve((shift) => residualAt('reference', filter, shift), start, 0.1),
    ),
    fitOf('actual', filter, start),
  ]);
  return leastBy(fits, ({ side, error }) => error * (side === 'actual' ? ACTUAL_HANDICAP : 1)) ?? plain;
}

/** The squared error of each patch as it is. */
export function patchErrors(patches: Patches): number[] {
  const residual = minus(moved(patches, 'actual', [0, 0], 'linear'), moved(patches, 'reference', [0, 0], 'linear'));
  const size = patches.width * patches.height;
  return patches.patches.map((_, index) => {
    const part = residual.subarray(index * size, (index + 1) * size);
    return dot(part, part);
  });
}
