import type { Kernel } from './filters.ts';
import { clamp, overlap, type Span } from './geometry.ts';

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

// A command builds its tables once, before the JIT has warmed up, so this file keeps to plain loops and few calls.
function gather(from: number, to: number, size: number, border: Border, weightAt: (index: number) => number): Taps {
  const start = border === 'drop' && from < 0 ? 0 : from;
  const last = border === 'drop' && to >= size ? size - 1 : to;
  const weights: number[] = [];
  let first = 0;
  let total = 0;
  let folded = 0;
  for (let index = start; index <= last; index++) {
    const weight = weightAt(index);
    total += weight;
    folded += weight;
    // Taps beyond an edge add up with the edge's own.
    if (index < last && (index < 0 || index >= size - 1)) continue;
    if (weights.length === 0) first = index;
    if (weights.length > 0 || folded !== 0) weights.push(folded);
    folded = 0;
  }
  if (total === 0) return singleTap(from, size);
  while (weights[weights.length - 1] === 0) weights.pop();
  for (let tap = 0; tap < weights.length; tap++) (weights[tap] as number) /= total;
  return { first: clamp(first, 0, size - 1), weights };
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

/** The source samples that a span of the result reads. Where it reads none, any one will do. */
export function reachOf({ written, sourceSize, taps }: AxisPlan, wanted: Span): Span {
  const [start, end] = overlap(wanted, written);
  let [least, most] = [sourceSize - 1, 0];
  for (let index = start; index < end; index++) {
    const { first, weights } = taps(index);
    [least, most] = [Math.min(least, first), Math.max(most, first + weights.length)];
  }
  return [least, Math.max(most, least + 1)];
}

/** The plan that makes the span `wanted` of the result from the span `given` of the source. */
export function partOfAxis(plan: AxisPlan, wanted: Span, given: Span): AxisPlan {
  const [sourceSize, targetSize] = [given[1] - given[0], wanted[1] - wanted[0]];
  if (sourceSize === plan.sourceSize && targetSize === plan.targetSize) return plan;
  const [start, end] = overlap(plan.written, wanted);
  return {
    key: `${plan.key} ${wanted} ${given}`,
    sourceSize,
    targetSize,
    written: [start - wanted[0], end - wanted[0]],
    position: (index) => plan.position(index + wanted[0]) - given[0],
    taps(index) {
      const { first, weights } = plan.taps(index + wanted[0]);
      return { first: first - given[0], weights };
    },
  };
}

/** The form that both backends apply: equally many taps for each written sample, padded with zeros. */
export interface TapTable {
  taps: number;
  first: Int32Array;
  weights: Float64Array;
}

export function tabulate({ written: [start, end], sourceSize, taps: tapsAt }: AxisPlan): TapTable {
  const rows = new Array<Taps>(end - start);
  const first = new Int32Array(rows.length);
  let taps = 1;
  // Kernels slide a window along the source, so no row may start before the one above it.
  for (let i = rows.length - 1, least = sourceSize; i >= 0; i--) {
    const row = tapsAt(start + i);
    rows[i] = row;
    least = Math.min(least, row.first);
    first[i] = least;
    taps = Math.max(taps, row.first + row.weights.length - least);
  }
  const weights = new Float64Array(rows.length * taps);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i] as Taps;
    first[i] = Math.min(first[i] as number, sourceSize - taps);
    weights.set(row.weights, i * taps + row.first - (first[i] as number));
  }
  return { taps, first, weights };
}
