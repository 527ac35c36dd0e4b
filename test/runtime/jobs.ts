// Work of known length, whose progress can be counted.
import { addon } from '../../app/runtime/addon.ts';
import { onCpu } from '../../app/runtime/backend.ts';
import { Compute } from '../../app/runtime/compute.ts';
import { combine, onlyChannel, readPlane } from '../../app/runtime/planes.ts';

/** A piece of work with a signal of its own. */
export function workAt(priority = 'normal', status = onCpu('test')) {
  const controller = new AbortController();
  const compute = new Compute({ status, priority, signal: controller.signal });
  return Object.assign(compute, { abort: (reason?) => controller.abort(reason) });
}

export async function filled(compute, width: number, height: number, value: number, type = 'u8') {
  const plane = onlyChannel(compute.plane({ width, height, channels: ['y'], type }));
  await combine(compute, [], plane, { offset: value });
  return plane;
}

const same = (length: number, value: number) => addon.table(new Int32Array(length).fill(value));

/** Searches the whole of a large plane again for each of 65,535 rows, which takes minutes. */
export async function endlessJob(compute) {
  const [side, height] = [8192, 65535];
  const [source, target] = [await filled(compute, side, side, 1), await filled(compute, 1, height, 0)];
  return { source, target, left: same(1, 0), right: same(1, side), top: same(height, 0), bottom: same(height, side) };
}

/** A blur of some hundred bands, which turns its target from 0 to 1. `rowsDone` can be asked while it runs. */
export async function slowJob(compute) {
  const [side, taps] = [4096, 256];
  const [source, target] = [await filled(compute, side, side, 1), await filled(compute, side, side, 0)];
  const first = addon.table(Int32Array.from({ length: side }, (_, i) => Math.min(i, side - taps)));
  const axis = { taps, first, weights: addon.table(new Float32Array(side * taps).fill(1 / taps)) };
  const rowsDone = async () => (await readPlane(workAt('screen'), { ...target, width: 1 })).filter(Boolean).length;
  return { job: { source, target, x: axis, y: axis, limits: [0, 255] }, rows: side, rowsDone };
}
