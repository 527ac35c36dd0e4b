// For a stage that works out the colour of each screen pixel itself.
import { triple } from '../../../model/colour.ts';
import type { Plane } from '../../../runtime/addon.ts';
import type { Compute } from '../../../runtime/compute.ts';
import type { RenderLayer } from '../../../runtime/jobs.ts';
import { channelsOf } from '../../../runtime/planes.ts';
import type { RenderJob } from './kind.ts';

/** The channels of a plane that has one sample for each screen pixel. */
export function screenLayers(compute: Compute, plane: Plane): RenderLayer[] {
  const inOrder = compute.table(Int32Array.from({ length: Math.max(plane.width, plane.height) }, (_, i) => i));
  return channelsOf(plane).map((source) => ({ source, columns: inOrder, rows: inOrder, legal: [-Infinity, Infinity] }));
}

/** The job, showing three layers of red, green and blue from 0 to `white`. Its palette must be grey. */
export function withColours(job: RenderJob, layers: readonly RenderLayer[], white = 1): RenderJob {
  return { ...job, layers, matrix: triple((c) => [...triple((i) => (i === c ? 1 / white : 0)), 0]) };
}
