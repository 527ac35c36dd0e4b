// Whether `auto` picks the quicker backend, for an image that starts and ends on the host.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  convert,
  cudaStatus,
  type Image,
  norms,
  open,
  release,
  resize,
  save,
  signedDistance,
  toYcbcr,
} from '../../app/index.ts';
import { BACKEND_CHOICES, type BackendChoice } from '../../app/model/queries.ts';
import { packagePath } from '../../app/system/package.ts';
import { CLI } from '../support/cli.ts';
import { printTable, skip } from './report.ts';

const SCALES = { '720p': 1, '4K': 3, '8K': 6 };

type Call = (image: Image, backend: BackendChoice) => Promise<Image | undefined>;
const WORK: [name: string, call: Call, command: string][] = [
  ['planes', (image, backend) => toYcbcr(image, { backend }), 'planes a.npy -o planes --as npy'],
  [
    'resize',
    (image, backend) => resize(image, { factor: [0.73, 0.73], backend }),
    'resize a.npy -o b.npy --factor 0.73',
  ],
  [
    'sinc',
    (image, backend) => resize(image, { shift: [0.3, 0.3], filter: 'sinc', backend }),
    'resize a.npy -o b.npy --shift 0.3 --filter sinc',
  ],
  ['distance', (image, backend) => signedDistance(image, { backend }), 'sdf a.npy -o b.npy'],
  [
    'sub-pixel distance',
    (image, backend) => signedDistance(image, { subpixel: true, backend }),
    'sdf a.npy -o b.npy --subpixel',
  ],
  ['norms', (image, backend) => norms(image, image, { backend }).then(() => undefined), 'compare a.npy a.npy'],
];

/** A copy that only the host has. Making it brings a result back from the GPU. */
const onHost = (image: Image): Promise<Image> =>
  convert(image, { type: image.planes[0].type, offset: 1, backend: 'cpu' });

async function timeCall(picture: Image, call: Call, backend: BackendChoice): Promise<number> {
  const input = await onHost(picture);
  const start = performance.now();
  const result = await call(input, backend);
  const back = result && (await onHost(result));
  const ms = performance.now() - start;
  for (const image of [input, result, back]) if (image) release(image);
  return ms;
}

function timeCommand(folder: string, command: string, backend: BackendChoice): number {
  const start = performance.now();
  spawnSync(process.execPath, [CLI, ...command.split(' '), '--backend', backend], { cwd: folder });
  return performance.now() - start;
}

/** The least time of each backend. They take turns, so that none pays for warming up the others. */
async function inTurns(rounds: number, time: (backend: BackendChoice) => number | Promise<number>): Promise<number[]> {
  const least = BACKEND_CHOICES.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const turn of BACKEND_CHOICES.keys()) {
      const index = (turn + round) % least.length;
      least[index] = Math.min(least[index], await time(BACKEND_CHOICES[index]));
    }
  }
  return least;
}

export async function benchBackends(only = /./): Promise<void> {
  const status = await cudaStatus();
  if (status.backend !== 'cuda') return skip('backends', status.reason);
  const folder = mkdtempSync(join(tmpdir(), 'planescope-bench-'));
  const rows = [];
  for (const [size, scale] of Object.entries(SCALES)) {
    const picture = await resize(await open(packagePath('assets/samples/sunset.png')), {
      factor: [scale, scale],
      backend: 'cpu',
    });
    await save(picture, join(folder, 'a.npy'));
    for (const [name, call, command] of WORK) {
      const timers = {
        library: () => inTurns(30, (backend) => timeCall(picture, call, backend)),
        command: () => inTurns(3, (backend) => timeCommand(folder, command, backend)),
      };
      for (const [way, time] of Object.entries(timers)) {
        const title = `${size} ${name}, ${way}`;
        if (!only.test(title)) continue;
        const times = await time();
        rows.push([title, ...times, `${(times[0] / Math.min(...times.slice(1))).toFixed(2)}x`]);
      }
    }
  }
  rmSync(folder, { recursive: true });
  printTable('Milliseconds by backend', ['Work', ...BACKEND_CHOICES, 'auto over the better'], rows);
}
