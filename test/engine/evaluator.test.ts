import { expect, test, vi } from 'vitest';
import { ImageCache } from '../../app/engine/cache.ts';
import { withEvaluator } from '../../app/engine/evaluator.ts';
import { render } from '../../app/engine/view/render.ts';
import { crop, readSamples, release, resize, save, signedDistance } from '../../app/index.ts';
import { displaySchema } from '../../app/model/display.ts';
import { stepsSchema } from '../../app/model/recipe.ts';
import { addon } from '../../app/runtime/addon.ts';
import { Compute } from '../../app/runtime/compute.ts';
import { scratchFolder } from '../support/files.ts';
import { imageOf, noise, worstError } from '../support/images.ts';

const scratch = scratchFolder();
const SIDE = 1024;
const IMAGE_BYTES = 4 * SIDE ** 2;
await save(imageOf(noise('u8', IMAGE_BYTES), SIDE, SIDE, { channels: 4 }), scratch('large.npy'));
const recipeOf = (...steps) => ({ source: { path: scratch('large.npy') }, steps: stepsSchema.parse(steps) });

/** The kernels that `work` runs, each with the memory then in use beyond what was before. */
async function kernelsOf(work, options = {}) {
  const [before, run, kernels] = [addon.memoryInUse().host, Compute.prototype.run, []];
  const spy = vi.spyOn(Compute.prototype, 'run').mockImplementation(async function (name, job) {
    await run.call(this, name, job);
    kernels.push({ name, job, bytes: addon.memoryInUse().host - before });
  });
  await withEvaluator({ backend: 'cpu', ...options }, work).finally(() => spy.mockRestore());
  return kernels;
}
const peakOf = async (work) => Math.max(...(await kernelsOf(work)).map(({ bytes }) => bytes));

test('64 steps take the memory of three images', async () => {
  const recipe = recipeOf(...Array(64).fill({ op: 'resize', shift: [0.25, 0], filter: 'linear', extend: true }));
  const peak = await peakOf((evaluator) => evaluator.evaluate(recipe));
  expect(peak).toBeGreaterThan(2 * IMAGE_BYTES);
  expect(peak).toBeLessThan(3.5 * IMAGE_BYTES);
});

test('a region of a huge result takes little more than its source', async () => {
  const recipe = recipeOf({ op: 'resize', factor: [40, 40] }, { op: 'ycbcr' }, { op: 'plane', name: 'cb' });
  const region = { x: 9000, y: 9000, width: 64, height: 64 };
  expect(await peakOf((evaluator) => evaluator.evaluate(recipe, region))).toBeLessThan(1.5 * IMAGE_BYTES);
});

test.each([
  ['close up', 4, 128 * 128],
  ['far out', 1 / 32, 256 * 256],
])('a view %s converts only what it shows, and looks as the whole does', async (_, scale, mostPixels) => {
  const viewport = { width: 200, height: 200, left: scale > 1 ? 301 : 0, top: 0, scaleX: scale, scaleY: scale };
  const recipe = recipeOf({ op: 'ycbcr' }, { op: 'plane', name: 'cb' });
  const cache = new ImageCache(() => Infinity);
  const frames = [];
  const draw = (shown) => async (evaluator) =>
    frames.push((await render(evaluator, { recipe: shown, viewport, display: displaySchema.parse({}) })).pixels);
  const [{ job }] = (await kernelsOf(draw(recipe), { cache })).filter(({ name }) => name === 'toYcbcr');
  expect(job.rgb[0].width * job.rgb[0].height).toBeLessThanOrEqual(mostPixels);
  await withEvaluator({}, async (evaluator) => save(await evaluator.evaluate(recipe), scratch('cb.npy')));
  await kernelsOf(draw({ source: { path: scratch('cb.npy') }, steps: [] }), { cache });
  expect(worstError(...frames)).toBeLessThanOrEqual(scale > 1 ? 0 : 1);
});

test('work that two requests share goes on when one is cancelled, and stops when both are', async () => {
  const cache = new ImageCache(() => Infinity);
  const image = imageOf(Uint8Array.of(1), 1, 1);
  let finish = (_image) => {};
  const finished = new Promise((resolve) => (finish = resolve));
  const stopped = ({ context: { signal } }) =>
    new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
  const ask = (key, make) => {
    const controller = new AbortController();
    const answer = withEvaluator({ signal: controller.signal }, ({ compute }) => cache.get(compute, key, make));
    return {
      controller,
      answer: answer.then(
        () => 'made',
        ({ name }) => name,
      ),
    };
  };
  const shared = [0, 1].map(() => ask('shared', (compute) => Promise.race([finished, stopped(compute)])));
  const left = [0, 1].map(() => ask('left', stopped));
  for (const { controller } of [shared[0], ...left]) controller.abort();
  expect(await Promise.all(left.map(({ answer }) => answer))).toEqual(['AbortError', 'AbortError']);
  finish(image);
  expect(await Promise.all(shared.map(({ answer }) => answer))).toEqual(['AbortError', 'made']);
  expect([cache.has('shared'), cache.has('left')]).toEqual([true, false]);
});

test('releasing an image, even twice, leaves those that share its planes whole', async () => {
  const image = imageOf(Uint8Array.of(1, 2, 3, 4), 2, 2);
  const rect = { x: 0, y: 1, width: 2, height: 1 };
  const [first, second] = [await crop(image, { rect }), await crop(image, { rect })];
  const resizing = resize(image, { factor: [1, 1] });
  for (const each of [image, image, first, first]) release(each);
  expect([...(await readSamples(second))]).toEqual([3, 4]);
  expect([...(await readSamples(await resizing))]).toEqual([1, 2, 3, 4]);
  release(second);
  await expect(readSamples(second)).rejects.toThrow(/released/);
});

test('a shape that is only in alpha is pointed to, with or without a cache', async () => {
  const image = imageOf(Uint8Array.of(9, 9, 9, 0, 9, 9, 9, 255), 2, 1, { channels: 4 });
  const remedies = [{ kind: 'change-step', op: 'distance', settings: { plane: 'a' } }];
  await expect(signedDistance(image)).rejects.toMatchObject({ code: 'empty-side', remedies });
  await save(image, scratch('shape.png'));
  const recipe = { ...recipeOf({ op: 'distance' }), source: { path: scratch('shape.png') } };
  const cache = new ImageCache(() => Infinity);
  await expect(withEvaluator({ cache }, (evaluator) => evaluator.plan(recipe))).rejects.toMatchObject({ remedies });
});

test('recipes past the limits are refused, however deep they go', () => {
  const nested = (depth) => {
    let steps = [];
    for (let i = 0; i < depth; i++) steps = [{ op: 'difference', reference: { source: { path: 'a' }, steps } }];
    return steps;
  };
  expect(stepsSchema.safeParse(nested(16)).success).toBe(true);
  expect(stepsSchema.safeParse(nested(5000)).error.message).toMatch(/nested at most 16 deep/);
  expect(stepsSchema.safeParse(Array(65).fill({ op: 'flip' })).error.message).toMatch(/at most 64 steps/);
});
