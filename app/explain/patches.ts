// Small squares of both images around busy places, for fitting a shift.

import { clamp, extentOf, type Pair, perAxis, type Size } from '../model/geometry.ts';
import type { Compute } from '../runtime/compute.ts';
import type { Evidence } from './evidence.ts';
import type { Values } from './moments.ts';
import { readSignal, type Signal } from './sampling.ts';
import type { Side } from './suspect.ts';

const CELLS = 5;
const PATCH_SIDE = 16;
/** Around each patch: room for Lanczos at a shift of 2. */
export const MARGIN = 5;
/** Edge handling differs from program to program, so patches keep this far from the edges where they can. */
const EDGE = 4;

/** `width` and `height` leave out the margin. */
export interface Patches extends Size {
  patches: Values[];
}

/** In each part of the picture, the sampled pixel that stands out most from its neighbours; the busiest first. */
export function busySpots({ grid: [columns, rows], info }: Evidence, values: Float64Array): Pair[] {
  const best = new Map<number, { spot: Pair; contrast: number }>();
  const at = (x: number, y: number): number =>
    values[clamp(y, 0, rows.length - 1) * columns.length + clamp(x, 0, columns.length - 1)] as number;
  for (let y = 0; y < rows.length; y++) {
    const band = Math.floor(((rows[y] as number) * CELLS) / info.height) * CELLS;
    for (let x = 0; x < columns.length; x++) {
      const contrast = Math.abs(4 * at(x, y) - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1));
      const cell = band + Math.floor(((columns[x] as number) * CELLS) / info.width);
      if (contrast > (best.get(cell)?.contrast ?? 0) && contrast < Infinity) {
        best.set(cell, { spot: [columns[x] as number, rows[y] as number], contrast });
      }
    }
  }
  return [...best.values()].sort((a, b) => b.contrast - a.contrast).map(({ spot }) => spot);
}

/** Spots are pixels of the reference; the actual image is read `offset` samples further on. */
export async function readPatches(
  compute: Compute,
  signals: Record<Side, Signal>,
  spots: Pair[],
  offset: Pair,
): Promise<Patches> {
  const [[plane]] = signals.reference as [Signal[number]];
  const room = perAxis((axis) => {
    const [start, end] = [Math.max(-offset[axis], 0), extentOf(plane, axis) - Math.max(offset[axis], 0)];
    const edge = clamp(Math.floor((end - start - 4) / 4), 0, EDGE);
    return { start: start + edge, end: end - edge, side: clamp(end - start - 2 * edge, 1, PATCH_SIDE) };
  });
  const [width, height] = [room[0].side, room[1].side];
  const size = { width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const patches = await Promise.all(
    spots.map(async (spot): Promise<Values> => {
      const [x, y] = perAxis((axis) => {
        const { start, end, side } = room[axis];
        return clamp(Math.floor(spot[axis] / plane.subsampling[axis] - side / 2), start, end - side) - MARGIN;
      });
      const [actual, reference] = await Promise.all([
        readSignal(compute, signals.actual, { x: x + offset[0], y: y + offset[1], ...size }),
        readSignal(compute, signals.reference, { x, y, ...size }),
      ]);
      return { actual, reference };
    }),
  );
  const finite = ({ actual, reference }: Values): boolean =>
    actual.every((value, index) => Number.isFinite(value - (reference[index] as number)));
  return { width, height, patches: patches.filter(finite) };
}
