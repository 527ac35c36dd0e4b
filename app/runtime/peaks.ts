import { type Axis, extentOf, type Pair, type Size, type Span } from '../model/geometry.ts';
import type { Channel, Plane, Table } from './addon.ts';
import type { Compute } from './compute.ts';

/** Consecutive spans of `length` samples, the last one shorter if need be. */
export function wholeBlocks(size: Size, axis: Axis, length: number): Span[] {
  const extent = extentOf(size, axis);
  return Array.from({ length: Math.ceil(extent / length) }, (_, i) => [i * length, Math.min((i + 1) * length, extent)]);
}

function tablesOf(compute: Compute, [columns, rows]: Pair<Span[]>): Record<'left' | 'right' | 'top' | 'bottom', Table> {
  const ends = (spans: Span[], end: 0 | 1): Table => compute.table(Int32Array.from(spans, (span) => span[end]));
  return { left: ends(columns, 0), right: ends(columns, 1), top: ends(rows, 0), bottom: ends(rows, 1) };
}

const sizeOf = ([columns, rows]: Pair<Span[]>): Size => ({ width: columns.length, height: rows.length });

/** Of each block of whole samples, the one of greatest magnitude. */
export async function reducePeaks(compute: Compute, source: Plane, blocks: Pair<Span[]>): Promise<Plane> {
  const [target, tables] = [compute.plane({ ...source, ...sizeOf(blocks) }), tablesOf(compute, blocks)];
  for (const index of source.channels.keys()) {
    await compute.run('peak', { source: { ...source, index }, target: { ...target, index }, ...tables });
  }
  return target;
}

export async function channelPeaks(compute: Compute, source: Channel, blocks: Pair<Span[]>): Promise<Plane> {
  const target = compute.plane({ ...sizeOf(blocks), channels: ['peak'], type: source.type });
  await compute.run('peak', { source, target: { ...target, index: 0 }, ...tablesOf(compute, blocks) });
  return target;
}

/** Of each block, the mean of the samples that are not `invalid`. */
export async function reduceValid(
  compute: Compute,
  source: Plane,
  blocks: Pair<Span[]>,
  invalid: number,
): Promise<Plane> {
  const [target, tables] = [compute.plane({ ...source, ...sizeOf(blocks) }), tablesOf(compute, blocks)];
  for (const index of source.channels.keys()) {
    await compute.run('validMean', { source: { ...source, index }, target: { ...target, index }, ...tables, invalid });
  }
  return target;
}
