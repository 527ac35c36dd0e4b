// Test runners end their worker threads without notice. Each case runs in a process of its own, which must not crash.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { createImage, save } from '../../app/index.ts';
import { onEachBackend } from '../support/backends.ts';
import { scratchFolder } from '../support/files.ts';
import { noise } from '../support/images.ts';

const scratch = scratchFolder();
const SIDE = 1024;

/** Repeats one kind of call for ever, three at a time, and says when it has begun. */
const BUSY = `
  import { parentPort, workerData } from 'node:worker_threads';
  import * as planescope from ${JSON.stringify(resolve('dist/index.js'))};
  const [kind, backend] = workerData ?? process.argv.slice(2);
  const imageOf = (side) => planescope.createImage({ width: side, height: side, data: new Float32Array(side * side) });
  const [large, small] = [imageOf(${SIDE}), imageOf(8)];
  const free = planescope.release;
  const call = {
    kernels: () => planescope.resize(large, { size: { width: 1500, height: 1500 }, backend }).then(free),
    small: () => planescope.resize(small, { size: { width: 9, height: 9 }, backend }).then(free),
    downloads: () => planescope.readSamples(large),
    png: () => planescope.open('noise.png').then(free),
    exr: () => planescope.open('noise.exr').then(free),
    faults: () => planescope.open('cut.png').catch(() => {}),
  }[kind];
  await call();
  if (parentPort) parentPort.postMessage('busy');
  else setTimeout(() => process.exit(7), 20);
  await Promise.all([1, 2, 3].map(async () => { for (;;) await call(); }));`;

/** Only the workers load the addon, two at a time, so it is also loaded anew after its last user has gone. */
const ENDING = `
  import { once } from 'node:events';
  import { setTimeout } from 'node:timers/promises';
  import { Worker } from 'node:worker_threads';
  for (const delay of [0, 3, 10]) {
    await Promise.all([0, 1].map(async (extra) => {
      const worker = new Worker('./busy.mjs', { workerData: process.argv.slice(2) });
      await once(worker, 'message');
      await setTimeout(delay + extra);
      await worker.terminate();
    }));
  }
  console.log('survived');`;

beforeAll(async () => {
  const imageOf = (type) => createImage({ width: SIDE, height: SIDE, data: noise(type, SIDE * SIDE, 1) });
  await save(imageOf('u8'), scratch('noise.png'));
  await save(imageOf('f32'), scratch('noise.exr'));
  writeFileSync(scratch('cut.png'), readFileSync(scratch('noise.png')).subarray(0, 5000));
  writeFileSync(scratch('busy.mjs'), BUSY);
  writeFileSync(scratch('ending.mjs'), ENDING);
});

function run(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: scratch(),
    encoding: 'utf8',
    timeout: 120_000,
  });
  return { status, stdout, stderr };
}

function survives(kinds: string[], backend: string) {
  test.each(kinds)('a worker may be ended during %s calls', (kind) => {
    expect(run('ending.mjs', kind, backend)).toEqual({ status: 0, stdout: 'survived\n', stderr: '' });
  });
  test.each(kinds)('the process may exit during %s calls', (kind) => {
    expect(run('busy.mjs', kind, backend)).toEqual({ status: 7, stdout: '', stderr: '' });
  });
}

onEachBackend('kernels', (backend) => survives(['kernels', 'small'], backend));
survives(['downloads', 'png', 'exr', 'faults'], 'cpu');
