import { type Axis, extentOf, type Pair, type Size, type Span } from '../model/geometry.ts';
import type { Plane, Table } from './addon.ts';
import type { Compute } from './compute.ts';

/** Consecutive spans of `length` samples, the last one shorter if need be. */
export function wholeBlocks(size: Size, axis: Axis, length: number): Span[] {
  const extent = extentOf(size, axis);
  return Array.from({ length: Math.ceil(extent / length) }, (_, i) => [i * length, Math.min((i + 1) * length, extent)]);
}

/** Of each block of whole samples, the one of greatest magnitude. */
export async function reducePeaks(compute: Compute, source: Plane, [columns, rows]: Pair<Span[]>): Promise<Plane> {
  const target = compute.plane({ ...source, width: columns.length, height: rows.length });
  const ends = (spans: Span[], end: 0 | 1): Table => compute.table(Int32Array.from(spans, (span) => span[end]));
  const blocks = { left: ends(columns, 0), right: ends(columns, 1), top: ends(rows, 0), bottom: ends(rows, 1) };
  for (const index of source.channels.keys()) {
    await compute.run('peak', { source: { ...source, index }, target: { ...target, index }, ...blocks });
  }
  return target;
}
