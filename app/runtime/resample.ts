import { LRUCache } from 'lru-cache';
import { isEmpty, type Pair, perAxis, rectOf } from '../model/geometry.ts';
import { rowBytes } from '../model/image.ts';
import type { Interval } from '../model/samples.ts';
import { type AxisPlan, tabulate } from '../model/taps.ts';
import { addon, type Plane, type Table } from './addon.ts';
import type { Compute } from './compute.ts';
import type { ResampleAxis } from './jobs.ts';
import { release, retain } from './ownership.ts';
import { cropPlane, fillAround } from './planes.ts';

const TAPS_PER_CORE_SECOND = 2e10;

const tablesOf = ({ first, weights }: ResampleAxis): Table[] => [first, weights];

/** Computing and uploading a table costs more than a GPU takes to apply it. */
const keptAxes = new LRUCache<string, ResampleAxis>({
  max: 32,
  onInsert: (axis) => tablesOf(axis).forEach(retain),
  dispose: (axis) => tablesOf(axis).forEach(release),
});

function axisTables(compute: Compute, plan: AxisPlan, precise: boolean): ResampleAxis {
  const key = `${precise} ${plan.key}`;
  let axis = keptAxes.get(key);
  if (!axis) {
    const { taps, first, weights } = tabulate(plan);
    axis = { taps, first: addon.table(first), weights: addon.table(precise ? weights : new Float32Array(weights)) };
    keptAxes.set(key, axis);
  }
  for (const table of tablesOf(axis)) compute.own(table);
  return axis;
}

export interface Resampling {
  axes: Pair<AxisPlan>;
  limits: Interval;
  /** The value of a channel's unwritten samples. */
  fill?: (channel: string) => number;
}

export async function resamplePlane(compute: Compute, source: Plane, how: Resampling): Promise<Plane> {
  const { axes, limits, fill = () => 0 } = how;
  const result = compute.plane({ ...source, width: axes[0].targetSize, height: axes[1].targetSize });
  const written = rectOf(perAxis((axis) => axes[axis].written));
  if (!isEmpty(written)) {
    const [x, y] = perAxis((axis) => axisTables(compute, axes[axis], source.type === 'f64'));
    const taps = written.height * (source.width * y.taps + written.width * x.taps) * source.channels.length;
    await compute.expect(taps / TAPS_PER_CORE_SECOND, rowBytes(source) * source.height + result.pitch * result.height);
    await compute.run('resample', { source, target: cropPlane(result, written), x, y, limits });
  }
  await fillAround(compute, result, written, fill);
  return result;
}
