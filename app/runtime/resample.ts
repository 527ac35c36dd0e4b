import { isEmpty, type Pair, perAxis, rectOf } from '../model/geometry.ts';
import { rowBytes } from '../model/image.ts';
import type { Interval } from '../model/samples.ts';
import { type AxisPlan, tabulate } from '../model/taps.ts';
import { addon, type Plane } from './addon.ts';
import type { Compute } from './compute.ts';
import type { ResampleAxis } from './jobs.ts';
import { release, retain } from './ownership.ts';
import { cropPlane, fillAround } from './planes.ts';

const KEPT_AXES = 32;
const TAPS_PER_CORE_SECOND = 2e10;

/** The most recently used last. Computing and uploading a table costs more than a GPU takes to apply it. */
const keptAxes = new Map<string, ResampleAxis>();

function axisTables(compute: Compute, plan: AxisPlan, precise: boolean): ResampleAxis {
  const key = `${precise} ${plan.key}`;
  let axis = keptAxes.get(key);
  if (!axis) {
    const { taps, first, weights } = tabulate(plan);
    axis = { taps, first: addon.table(first), weights: addon.table(precise ? weights : new Float32Array(weights)) };
    retain(axis.first);
    retain(axis.weights);
  }
  compute.own(axis.first);
  compute.own(axis.weights);
  keptAxes.delete(key);
  keptAxes.set(key, axis);
  for (const [oldest, { first, weights }] of keptAxes) {
    if (keptAxes.size <= KEPT_AXES) break;
    keptAxes.delete(oldest);
    release(first);
    release(weights);
  }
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
