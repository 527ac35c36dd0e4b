// Times the jobs that the engine builds, beside NPP and a copy, on buffers that together exceed the L2 cache.
import { randomFillSync } from 'node:crypto';
import { createImage } from '../../../app/index.ts';
import { rowBytes } from '../../../app/model/image.ts';
import { isFloat, nominalRange } from '../../../app/model/samples.ts';
import { addon, type Plane } from '../../../app/runtime/addon.ts';
import { Compute } from '../../../app/runtime/compute.ts';
import { combine, combinePlanes, cropPlane, flattened } from '../../../app/runtime/planes.ts';
import { percentile } from '../timing.ts';

const BATCHES = 5;
const ROTATED_BYTES = 400e6;
const [FEWEST_SETS, MOST_SETS] = [3, 32];
const NOISE = { width: 7680 * 4 + 64, height: 4320 + 64 };
const NPP_TYPES = { u8: '8u', u16: '16u', i16: '16s', f32: '32f' };

/** NPP's name for a plane's layout, if it has one. */
export const nppLayout = ({ type, channels }) =>
  NPP_TYPES[type] && channels.length !== 2 ? `${NPP_TYPES[type]}_C${channels.length}` : undefined;

/** A plane as peers/npp.cu takes it. */
export const viewOf = (plane) => ({ ...plane, address: addon.deviceAddress(plane), layout: nppLayout(plane) });

export const imageOf = (plane, model = 'data') => ({
  width: plane.width,
  height: plane.height,
  planes: [plane],
  meaning: { model, origins: {} },
  notes: [],
});

export const bytesOf = (...planes) => planes.reduce((sum, plane) => sum + rowBytes(plane) * plane.height, 0);

let noise: Plane | undefined;
let noiseUses = 0;

/** Remembers the last job of each kernel, and makes inputs. */
class Recorder extends Compute {
  jobs = {};

  run(kernel, job) {
    this.jobs[kernel] = job;
    return super.run(kernel, job);
  }

  /** A function that repeats the last job of a kernel without waiting for it. */
  replay(kernel) {
    const job = this.jobs[kernel];
    return () => addon.enqueue(kernel, job);
  }

  /** Packed rows of noise over the whole range of an integer type, or from 0 to 255. */
  async noise(size, type, channels) {
    noise ??= createImage({ ...NOISE, data: randomFillSync(new Uint16Array(NOISE.width * NOISE.height)) }).planes[0];
    const shape = { width: size.width, height: size.height, type, channels: [...channels] };
    const plane = this.plane(shape, rowBytes(shape));
    const [target] = flattened(plane);
    const corner = noiseUses++ % 64;
    const source = cropPlane(noise, { x: corner, y: corner, width: target.width, height: target.height });
    const [low, high] = nominalRange(isFloat(type) ? 'u8' : type);
    await combine(this, flattened(source), target, { gains: [(high - low) / 65535], offset: low });
    return plane;
  }

  async converted(plane, type) {
    const target = this.plane({ ...plane, type });
    await combinePlanes(this, [plane], target);
    return target;
  }
}

function medianMicroseconds(npp, calls) {
  const batch = () => {
    for (const call of calls) call();
  };
  batch();
  const times = Array.from({ length: BATCHES }, () => npp.microseconds(batch) / calls.length);
  return percentile(times, 0.5);
}

/**
 * `prepare(compute)` makes one set of buffers and gives `{ bytes, ours, peer?, disagreement? }`: the bytes read and
 * written, a function that enqueues each side's work, and one that says what is wrong with the results, if anything.
 */
export function measure(npp, status, prepare) {
  return new Recorder(status).use(async (compute) => {
    const sets = [await prepare(compute)];
    const [{ bytes, peer, disagreement }] = sets;
    const count = Math.min(Math.max(Math.floor(ROTATED_BYTES / bytes), FEWEST_SETS), MOST_SETS);
    while (sets.length < count) sets.push(await prepare(compute));

    const half = Math.ceil(bytes / 2);
    const buffer = () =>
      viewOf(compute.plane({ width: 4096, height: Math.ceil(half / 16384), channels: ['any'], type: 'f32' }));
    const copies = sets.map(() => npp.copy.bind(null, buffer(), buffer(), half));
    const time = (side) =>
      medianMicroseconds(
        npp,
        sets.map((set) => set[side]),
      );
    const times = { ours: time('ours'), npp: peer ? time('peer') : undefined, copy: medianMicroseconds(npp, copies) };
    return { ...times, disagreement: peer && (await disagreement()) };
  });
}
