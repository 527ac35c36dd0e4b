// How soon work stops, how little it delays the screen, and what one small call costs.
import { setTimeout } from 'node:timers/promises';
import { step } from '../../app/model/steps.ts';
import { createImage } from '../../app/runtime/arrays.ts';
import { onCpu, tryCuda } from '../../app/runtime/backend.ts';
import { Compute } from '../../app/runtime/compute.ts';
import { takeBack } from '../../app/runtime/ownership.ts';
import { reducePeaks, wholeBlocks } from '../../app/runtime/peaks.ts';
import { figuresPlane, onlyChannel } from '../../app/runtime/planes.ts';
import { applyStep } from '../../app/steps/run.ts';
import { statisticsOf } from '../../app/steps/statistics.ts';
import { printTable } from './report.ts';
import { fastest, percentile } from './timing.ts';

const SIDE = 16384;
const ABORTS = 5;

/** Soft rings, which give a distance field edges everywhere. */
function rings(side: number) {
  const levels = Uint8Array.from({ length: 256 }, (_, i) => Math.abs(255 - 2 * i));
  const data = new Uint8Array(side * side);
  for (let y = 0; y < side; y++)
    for (let x = 0; x < side; x++) data[y * side + x] = levels[((x * x + y * y) >> 15) & 255];
  return createImage({ width: side, height: side, data });
}

const stepOf = (name, options) => (compute, image) => applyStep(compute, image, step(name, options));
const lanczos = (side: number) =>
  stepOf('resize', { size: { width: side, height: side }, filter: 'lanczos', antialias: true });
const blocks = wholeBlocks({ width: SIDE, height: SIDE }, 0, 64);

const LONG = {
  'distance field': stepOf('distance', { subpixel: false }),
  'subpixel distance field': stepOf('distance', { subpixel: true }),
  'Lanczos to 16000': lanczos(16000),
  'Lanczos to 1': lanczos(1),
  'convert to f32': stepOf('convert', { type: 'f32' }),
  statistics: (compute, image) => statisticsOf(compute, image),
  'peaks of 64x64': (compute, { planes }) => reducePeaks(compute, planes[0], [blocks, blocks]),
  SSIM(compute, { planes }) {
    const channel = onlyChannel(planes[0]);
    return compute.run('ssim', {
      actual: channel,
      reference: channel,
      range: [0, 255],
      totals: figuresPlane(compute, 2),
    });
  },
};

const on = (context, work, image) => new Compute(context).use((compute) => work(compute, image));

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The whole job's milliseconds, and the longest that it ran on after an abort. */
async function stopping(status, work, image): Promise<[number, number]> {
  const all = await timed(() => on({ status }, work, image));
  let worst = 0;
  for (let i = 0; i < ABORTS; i++) {
    const controller = new AbortController();
    const running = on({ status, signal: controller.signal }, work, image).catch((error) => {
      if (error !== controller.signal.reason) throw error;
    });
    await setTimeout((all * (i + 0.5)) / ABORTS);
    controller.abort();
    worst = Math.max(worst, await timed(() => running));
  }
  return [all, worst];
}

/** The median milliseconds of a pane's resize, while two 16K distance fields are made again and again. */
async function beside(status, priority, large, small): Promise<number> {
  const controller = new AbortController();
  const busy = async () => {
    while (priority) await on({ status, priority, signal: controller.signal }, LONG['distance field'], large);
  };
  const ended = Promise.allSettled([busy(), busy()]);
  const times = [];
  for (let i = 0; i < 21; i++) {
    await setTimeout(15);
    times.push(await timed(() => on({ status, priority: 'screen' }, lanczos(1920), small)));
  }
  controller.abort();
  await ended;
  return percentile(times, 0.5);
}

export async function scheduler(only?: RegExp): Promise<void> {
  const cuda = await tryCuda();
  const images = [SIDE, 4096, 256].map(rings);
  const [large, medium, small] = images;
  for (const status of [onCpu('benchmark'), ...(cuda.backend === 'cuda' ? [cuda] : [])]) {
    const rows = [];
    for (const [name, work] of Object.entries(LONG)) {
      if (!only || only.test(name)) rows.push([name, ...(await stopping(status, work, large))]);
    }
    printTable(`Cancelling at 16384x16384 on ${status.device}`, ['Job', 'Whole, ms', 'After an abort, at most'], rows);
    const call = () => on({ status, signal: new AbortController().signal }, lanczos(128), small);
    printTable(
      `Latency on ${status.device}`,
      ['Resize', 'ms'],
      [
        ['4096 to 1920, alone', await beside(status, undefined, large, medium)],
        ['beside background work', await beside(status, 'background', large, medium)],
        ['beside work of its own priority', await beside(status, 'screen', large, medium)],
        ['256 to 128', await fastest(call)],
      ],
    );
  }
  for (const image of images) takeBack(image);
}
