// How long an explanation takes at 3840x2160, and the longest that it keeps the JavaScript thread.

import { monitorEventLoopDelay } from 'node:perf_hooks';
import { explain } from '../../app/explain/index.ts';
import { createImage, readSamples, release, resize } from '../../app/index.ts';
import { step } from '../../app/model/steps.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { retainImage } from '../../app/runtime/ownership.ts';
import { applySteps } from '../../app/steps/run.ts';
import { FORMS, type Picture, store } from '../explain/pictures.ts';
import { seeded } from '../support/images.ts';
import { printTable } from './report.ts';

const size = { width: 3840, height: 2160 };
const RUNS = 12;

export async function timeExplanations(photo: Picture): Promise<void> {
  const reference = await resize(store(photo, FORMS.rgb8), { size, backend: 'cpu' });
  const samples = await readSamples(reference);
  const random = seeded(1);
  const edited = (edit) => async () =>
    createImage({ ...size, channels: 3, data: Uint8ClampedArray.from(samples).map(edit) });
  const made =
    (...steps) =>
    () =>
      withCompute('cpu', async (compute) => retainImage(await applySteps(compute, reference, steps)));
  const cases = {
    'changed rows': edited((value, i) => (i > 9e6 && i < 9.3e6 ? 255 - value : value)),
    noise: edited((value) => value + 6 * random() - 3),
    'half-pixel shift': made(step('resize', { shift: [0.5, 0.5], filter: 'linear', extend: true })),
    'shift of 311, -77': made(step('resize', { shift: [311, -77] })),
    flip: made(step('flip', {})),
    matrix: made(step('ycbcr', { subsampling: '444' }), step('assume', { matrix: 'bt709' }), step('rgb', {})),
    transfer: made(step('transfer', {})),
    siting: made(step('shiftChroma', { shift: [0.5, 0] })),
    rounding: edited((value) => value - Math.round(random())),
    'gain-offset': made(step('convert', { type: 'u8', gain: 0.9, offset: -4 })),
  };
  const rows = [];
  for (const [name, make] of Object.entries(cases)) {
    const actual = await make();
    const row = { found: '', ms: Infinity, hold: Infinity };
    for (let run = 0; run < RUNS; run++) {
      const delays = monitorEventLoopDelay({ resolution: 1 });
      delays.enable();
      const start = performance.now();
      const [first] = await withCompute('cpu', (compute) => explain(compute, actual, reference));
      row.ms = Math.min(row.ms, Math.round(performance.now() - start));
      delays.disable();
      row.hold = Math.min(row.hold, Math.ceil(delays.max / 1e6));
      row.found = first?.cause ?? 'nothing';
    }
    rows.push([name, row.found, row.ms, row.hold]);
    release(actual);
  }
  printTable(`3840x2160 8-bit RGB, least of ${RUNS} runs`, ['Difference', 'Found', 'ms', 'Longest hold, ms'], rows);
}
