import type { Kernel } from './filters.ts';
import { clamp, type Span } from './geometry.ts';

/** One result sample along one axis: the weights of source samples `first`, `first + 1` and so on. */
export interface Taps {
  first: number;
  weights: number[];
}

/** How one axis of a plane is resampled. Samples outside `written` are left to the fill. */
export interface AxisPlan {
  /** Equal for equal plans, so that their tables can be kept. */
  key: string;
  sourceSize: number;
  targetSize: number;
  written: Span;
  /** Where a result sample lies in the source, whose first sample is at 0. */
  position(index: number): number;
  taps(index: number): Taps;
}

/** What happens to taps outside the image: they repeat its edge, or are dropped before the rest is normalised. */
export type Border = 'clamp' | 'drop';

function gather(from: number, to: number, size: number, border: Border, weightAt: (index: number) => number): Taps {
  const first = clamp(from, 0, size - 1);
  const weights = new Array<number>(clamp(to, 0, size - 1) - first + 1).fill(0);
  const [start, last] = border === 'drop' ? [Math.max(from, 0), Math.min(to, size - 1)] : [from, to];
  let total = 0;
  for (let index = start; index <= last; index++) {
    const weight = weightAt(index);
    (weights[clamp(index, 0, size - 1) - first] as number) += weight;
    total += weight;
  }
  if (total === 0) return { first, weights: [1] };
  const skipped = weights.findIndex((weight) => weight !== 0);
  const used = weights.slice(skipped, weights.findLastIndex((weight) => weight !== 0) + 1);
  return { first: first + skipped, weights: used.map((weight) => weight / total) };
}

export function kernelTaps(kernel: Kernel, position: number, widening: number, size: number, border: Border): Taps {
  const reach = kernel.radius * widening;
  return gather(Math.floor(position - reach) + 1, Math.ceil(position + reach) - 1, size, border, (index) =>
    kernel.weight(Math.abs(index - position) / widening),
  );
}

/** The mean over a span, in which sample i covers i to i + 1. */
export function areaTaps([start, end]: Span, size: number): Taps {
  const first = Math.floor(start);
  const last = Math.max(Math.ceil(end) - 1, first);
  return gather(first, last, size, 'drop', (index) => Math.min(index + 1, end) - Math.max(index, start));
}

export const singleTap = (index: number, size: number): Taps => ({ first: clamp(index, 0, size - 1), weights: [1] });

/** `outer` applied to the results of `inner`, as one set of taps on inner's source. */
export function composeTaps(outer: Taps, inner: (index: number) => Taps): Taps {
  const parts = outer.weights.map((_, offset) => inner(outer.first + offset));
  const first = parts.reduce((least, part) => Math.min(least, part.first), Infinity);
  const end = parts.reduce((most, part) => Math.max(most, part.first + part.weights.length), 0);
  const weights = new Array<number>(end - first).fill(0);
  parts.forEach((part, offset) => {
    part.weights.forEach((weight, tap) => {
      (weights[part.first + tap - first] as number) += weight * (outer.weights[offset] as number);
    });
  });
  return { first, weights };
}

/** The form that both backends apply: equally many taps for each written sample, padded with zeros. */
export interface TapTable {
  taps: number;
  first: Int32Array;
  weights: Float64Array;
}

export function tabulate({ written: [start, end], sourceSize, taps: tapsAt }: AxisPlan): TapTable {
  const rows = Array.from({ length: end - start }, (_, index) => tapsAt(start + index));
  const first = Int32Array.from(rows, (row) => row.first);
  // Kernels slide a window along the source, so no row may start before the one above it.
  for (let i = first.length - 2; i >= 0; i--) first[i] = Math.min(first[i] as number, first[i + 1] as number);
  const taps = rows.reduce((most, row, i) => Math.max(most, row.first + row.weights.length - (first[i] as number)), 1);
  const weights = new Float64Array(rows.length * taps);
  rows.forEach((row, i) => {
    first[i] = Math.min(first[i] as number, sourceSize - taps);
    weights.set(row.weights, i * taps + row.first - (first[i] as number));
  });
  return { taps, first, weights };
}
