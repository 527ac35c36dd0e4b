import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { save, signedDistance } from '../../app/index.ts';
import { addon } from '../../app/runtime/addon.ts';
import { hasCuda, onEachBackend } from '../support/backends.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise } from '../support/images.ts';
import { openWorkbench, recipesOf } from './support.ts';

const scratch = scratchFolder();
const MIB = 2 ** 20;
const viewport = { width: 64, height: 64, left: 0, top: 0, scaleX: 0.5, scaleY: 0.5 };
const photo = await recipesOf(imageOf(noise('u8', 128 * 128 * 3), 128, 128, { channels: 3 }), scratch('photo.npy'));
const inUse = () => addon.memoryInUse().host + addon.memoryInUse().device;
const valueAt = async (ask, recipe) => (await ask('probe', { recipe, at: { x: 0, y: 0 } })).channels[0].value;

afterEach(() => addon.limitDeviceMemory(2 ** 53));

test('editing a step runs only the steps from there on', async () => {
  const { run } = openWorkbench({ backend: 'cpu' });
  const luma = { op: 'plane', name: 'luma' };
  const image = (...steps) => run((session) => session.evaluate(photo(...steps)));
  const [before, first] = [await image(luma), await image(luma, { op: 'mask', threshold: 9, invert: false })];
  expect(await image(luma, { op: 'mask', threshold: 10, invert: false })).not.toBe(first);
  expect(await image(luma)).toBe(before);
});

test('a drag keeps only its last results, while panes with settings of their own all stay', async () => {
  const { workbench, run } = openWorkbench({ backend: 'cpu' });
  const masks = async (...thresholds) => {
    const images = [];
    for (const threshold of thresholds) {
      images.push(await run((session) => session.evaluate(photo({ op: 'mask', threshold, invert: false }))));
    }
    return images;
  };
  await masks(1, 2);
  const early = workbench.cachedBytes;
  await masks(3, 4, 5, 6);
  expect(workbench.cachedBytes).toBe(early);
  const panes = await masks(1, 2, 3, 4, 5, 6);
  for (const [index, image] of (await masks(1, 2, 3, 4, 5, 6)).entries()) expect(image).toBe(panes[index]);
});

test('a changed file shows anew, and a half-written one keeps its last good picture', async () => {
  const { ask } = openWorkbench({ backend: 'cpu' });
  const path = scratch('live.npy');
  const flat = (value) => imageOf(new Uint8Array(64).fill(value), 8, 8);
  const recipe = (await recipesOf(flat(1), path))({ op: 'convert', type: 'u8', gain: 2 });
  const isStale = async () => 'stale' in (await ask('describe', { recipe, measured: true }));
  expect(await valueAt(ask, recipe)).toBe(2);
  await save(flat(5), path);
  expect(await valueAt(ask, recipe)).toBe(10);
  writeFileSync(path, readFileSync(path).subarray(0, -9));
  expect([await isStale(), await valueAt(ask, recipe)]).toEqual([true, 10]);
  await save(flat(7), path);
  expect([await isStale(), await valueAt(ask, recipe)]).toEqual([false, 14]);
});

test('a cancelled or failed request leaves the others working', async () => {
  const { ask } = openWorkbench({ backend: 'cpu' });
  const cancel = new AbortController();
  const requests = [cancel.signal, undefined].map((signal) =>
    ask('describe', { recipe: photo({ op: 'distance' }), measured: true }, signal),
  );
  requests.push(ask('describe', { recipe: photo({ op: 'plane', name: 'q' }) }));
  cancel.abort();
  expect((await Promise.allSettled(requests)).map(({ status }) => status)).toEqual([
    'rejected',
    'fulfilled',
    'rejected',
  ]);
});

onEachBackend('memory', (backend) => {
  test('stays flat over ten thousand slider moves', async () => {
    const { workbench, ask } = openWorkbench({ backend, budgetBytes: 2 * MIB });
    const drag = async (from, to) => {
      for (let move = from; move < to; move++) {
        const step =
          move % 2 ? { op: 'distance', threshold: 100 + move / 200 } : { op: 'resize', factor: [1 + move / 1e4, 1] };
        await ask('render', { recipe: photo(step), display: {}, viewport });
      }
      return inUse();
    };
    const early = await drag(0, 500);
    expect((await drag(500, 10000)) - early).toBeLessThan(MIB);
    expect(workbench.cachedBytes).toBeLessThanOrEqual(2 * MIB);
  });

  test('stays flat over five hundred files', async () => {
    const { ask } = openWorkbench({ backend, budgetBytes: 2 * MIB });
    const bytes = readFileSync(scratch('photo.npy'));
    const browse = async (from, to) => {
      for (let file = from; file < to; file++) {
        writeFileSync(scratch(`${file}.npy`), bytes);
        await ask('render', { recipe: { source: { path: scratch(`${file}.npy`) } }, display: {}, viewport });
      }
      return inUse();
    };
    const early = await browse(0, 100);
    expect((await browse(100, 500)) - early).toBeLessThan(MIB);
  });
});

test.skipIf(!hasCuda)('a full GPU gives one notice and the same result, and stays in use', async () => {
  const notices = [];
  const { ask } = openWorkbench({ onNotice: ({ text }) => notices.push(text) });
  expect((await ask('backend', {})).backend).toBe('cuda');
  const before = await valueAt(ask, photo({ op: 'distance' }));
  addon.limitDeviceMemory(0);
  const inverted = await Promise.all([1, 2].map(() => valueAt(ask, photo({ op: 'distance', invert: true }))));
  expect(inverted).toEqual([-before, -before]);
  expect(notices).toEqual([expect.stringMatching(/GPU is full/)]);
  expect((await ask('backend', {})).backend).toBe('cuda');
});

async function withFailingGpu() {
  const notices = [];
  const opened = openWorkbench({ onNotice: ({ code }) => notices.push(code) });
  await opened.ask('backend', {});
  opened.workbench.status = { backend: 'cuda', device: 'failing', reason: 'test' };
  const real = addon.run;
  const fault = Object.assign(new Error('a kernel failed'), { fault: 'device-failed' });
  const spy = vi.spyOn(addon, 'run');
  spy.mockImplementation((...given) => (given.includes('cuda') ? Promise.reject(fault) : real(...given)));
  onTestFinished(() => spy.mockRestore());
  return { ...opened, notices };
}

test('a failed kernel moves the work to the CPU, with one notice', async () => {
  const { ask, notices } = await withFailingGpu();
  const masks = [0, 256].map((threshold) => valueAt(ask, photo({ op: 'mask', threshold })));
  expect(new Set(await Promise.all(masks)).size).toBe(2);
  expect([(await ask('backend', {})).backend, notices]).toEqual(['cpu', ['on-cpu']]);
});

test('a verdict never touches the GPU, so it is the one that a suite gets', async () => {
  const { ask, notices } = await withFailingGpu();
  const side = photo({ op: 'resize', factor: [1.5, 1.5] });
  expect((await ask('compare', { actual: side, reference: side })).pass).toBe(true);
  expect([(await ask('backend', {})).backend, notices]).toEqual(['cuda', []]);
});

test.skipIf(hasCuda)('asking for CUDA without a GPU is an error, and auto says why it uses the CPU', async () => {
  await expect(signedDistance(imageOf(Uint8Array.of(0, 1), 2, 1), { backend: 'cuda' })).rejects.toThrow(
    /CUDA is not available: \w/,
  );
  expect(await openWorkbench({}).ask('backend', {})).toMatchObject({
    backend: 'cpu',
    reason: expect.stringMatching(/CUDA/),
  });
});
