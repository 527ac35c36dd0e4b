import { describe, expect, test } from 'vitest';
import { open, readSamples } from '../../app/index.ts';
import { querySchemas } from '../../app/model/queries.ts';
import { Workbench } from '../../app/service/workbench.ts';
import { Sources } from '../../app/sources/index.ts';
import { inOrder } from '../../renderer/sheets/order.ts';
import { frameIn, placementOf, toPicture } from '../../renderer/state/view/placement.ts';
import { scratchFolder } from '../support/files.ts';
import { writeNpy } from '../support/tensors.ts';

const scratch = scratchFolder();
const workbench = new Workbench({ backend: 'cpu' });
const ask = (name, question) => workbench.answer(name, querySchemas[name].parse(question), { sources: new Sources() });
const recipeOf = (name, shape, value, steps = []) => ({
  source: { path: writeNpy(scratch(name), shape, value) },
  steps,
});
const viewOf = (side) => ({ width: side, height: side, left: 0, top: 0, scaleX: 1, scaleY: 1 });

describe('a sheet of channels', () => {
  // In the first of two items, channel 5 is 3 too high at 1,0, and channel 9 has a NaN at 7,7.
  const sound = (at) => (at % 8) * (1 + (Math.floor(at / 64) % 20));
  const faulty = (at) => (at === 9 * 64 + 63 ? NaN : sound(at) + 3 * Number(at === 5 * 64 + 1));
  const [recipe, reference] = [faulty, sound].map((value, side) => recipeOf(`${side}.npy`, [2, 20, 8, 8], value));
  for (const each of [recipe, reference]) Object.assign(each.source, { axes: 'nchw' });

  test('is ordered by range or by error, with NaN first', async () => {
    const summaries = await ask('summary', { recipe, reference });
    expect(inOrder(20, 'range', summaries).slice(0, 3)).toEqual([9, 19, 18]);
    expect(inOrder(20, 'error', summaries).slice(0, 3)).toEqual([9, 5, 0]);
    const batch = await ask('summary', { recipe, reference, parts: [{ frame: 0 }, { frame: 1 }] });
    expect(batch.errors).toMatchObject([
      { max: 3, nan: 1 },
      { max: 0, nan: 0 },
    ]);
  });

  test('has tiles of means, and of the largest errors', async () => {
    const size = { width: 2, height: 2 };
    const channels = [
      { index: 1, range: [0, 14] },
      { index: 9, range: [0, 70] },
    ];
    const [left, right] = [1.5, 5.5].map((mean) => Math.round((254 * mean) / 7));
    expect([...(await ask('tiles', { recipe, size, channels }))]).toEqual([
      left,
      right,
      left,
      right,
      left,
      right,
      left,
      255,
    ]);
    expect([...(await ask('tiles', { recipe, reference, size, channels: [{ index: 5, range: [0, 3] }] }))]).toEqual([
      254, 0, 0, 0,
    ]);
  });

  test('has a difference that shows an error in any channel', async () => {
    const difference = { ...recipe, steps: [{ op: 'difference', reference }] };
    const { pixels } = await ask('render', { recipe: difference, display: {}, viewport: viewOf(8) });
    expect([...pixels.subarray(0, 8)]).toEqual([0, 0, 0, 255, 255, 255, 255, 255]);
  });
});

describe('a normalised input', () => {
  // As torchvision's and CLIP's own code have them.
  const SCALINGS = {
    imagenet: [
      [0.485, 0.456, 0.406],
      [0.229, 0.224, 0.225],
    ],
    clip: [
      [0.48145466, 0.4578275, 0.40821073],
      [0.26862954, 0.26130258, 0.27577711],
    ],
    signed: [
      [0.5, 0.5, 0.5],
      [0.5, 0.5, 0.5],
    ],
  };
  const code = (at) => 60 + ((37 * at) % 131);

  test.each(Object.entries(SCALINGS))(
    'for %s shows as its picture, and keeps its numbers',
    async (name, [mean, deviation]) => {
      const value = (at) => (code(at) / 255 - mean[at >> 10]) / deviation[at >> 10];
      const recipe = recipeOf(`${name}.npy`, [1, 3, 32, 32], value);
      const { image, pixels } = await ask('render', { recipe, display: {}, viewport: viewOf(32) });
      expect([image.meaning.normalisation, image.meaning.origins.normalisation]).toEqual([name, 'guess']);
      expect([...pixels]).toEqual(
        Array.from({ length: 4096 }, (_, at) => (at % 4 === 3 ? 255 : code(1024 * (at % 4) + (at >> 2)))),
      );
      expect((await readSamples(await open(recipe.source.path), 'g'))[5]).toBe(Math.fround(value(1029)));
    },
  );

  test.each([
    ['a picture', (at) => code(at) / 255],
    ['wide noise', (at) => 9 * Math.sin(at)],
  ])('is not found in %s', async (_, value) => {
    expect((await open(writeNpy(scratch('plain.npy'), [3, 32, 32], value))).meaning.normalisation).toBeUndefined();
  });
});

test("a pane shows a channel by the file's name for it", async () => {
  const recipe = { source: { path: 'test/fixtures/layers/render.exr' } };
  const named = await ask('render', { recipe, display: { channel: 'ViewLayer.AO.G' }, viewport: viewOf(16) });
  const inLayer = { source: { ...recipe.source, layer: 'AO' } };
  expect(named.pixels).toEqual(
    (await ask('render', { recipe: inLayer, display: { channel: 'g' }, viewport: viewOf(16) })).pixels,
  );
});

test('samples are placed within their display window', async () => {
  const placement = placementOf(await open('test/fixtures/cases/meaning/data-window.exr'));
  expect(frameIn(placement)).toEqual({ x: -30, y: -40, width: 100, height: 100 });
  expect(toPicture(placement, { x: 0, y: 0 })).toEqual({ x: 0.3, y: 0.4 });
});
