import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { assume, draw, open, readSamples } from '../../app/index.ts';
import { colourAt, INVALID_COLOUR } from '../../app/model/colour-maps.ts';
import { openWorkbench, recipesOf } from '../service/support.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { worstError } from '../support/images.ts';
import { circle, drawn, fixture } from './support.ts';

const scratch = scratchFolder();
const { workbench, ask } = openWorkbench({ backend: 'cpu' });
afterAll(() => workbench.close());

const recipeOf = (name) => ({ source: { path: fixture(name) }, steps: [] });
const render = (recipe, scale, display = {}, side = 64) =>
  ask('render', {
    recipe,
    display,
    viewport: { width: side, height: side, left: 0, top: 0, scaleX: scale, scaleY: scale },
  });
const pixelAt = ({ pixels, rect }, x, y) => [...pixels.subarray(4 * (y * rect.width + x)).subarray(0, 4)];
const coloursIn = ({ pixels }) => new Set(new Uint32Array(Uint8Array.from(pixels).buffer));

test('depth leaves its holes and a wild sample out of its range, and its holes out of its statistics', async () => {
  const recipe = recipeOf('range-camera.png');
  const frame = await render(recipe, 1);
  expect(frame).toMatchObject({ range: [900, 3000], colourMap: 'perceptual' });
  expect(pixelAt(frame, 2, 9)).toEqual([...INVALID_COLOUR, 255]);
  expect((await render(recipe, 1, { autoRange: true })).range).toEqual([900, 40000]);
  expect(await ask('statistics', { recipe })).toMatchObject([{ min: 900, invalid: 5 * 48, nan: 0 }]);
  expect((await ask('probe', { recipe, at: { x: 2, y: 9 } })).channels[0].value).toBe(0);
});

test.each([1 / 3, 1 / 20])('at a zoom of %f, holes do not pull a mean down', async (scale) => {
  const sparse = drawn(Uint16Array, 400, 400, (x, y) => (x < 200 && (x + y) % 3 === 0 ? 5000 : 0));
  const recipe = (await recipesOf(sparse, scratch(`sparse-${scale}.png`)))({ op: 'assume', invalid: 0 });
  const frame = await render(recipe, scale, { black: 0, white: 5000 }, 128);
  expect(pixelAt(frame, 3, 3)).toEqual([...colourAt('perceptual', 1), 255]);
  expect(coloursIn(frame).size).toBe(2);
});

test.each([1, 0.37, 0.03])('at a zoom of %f, labels have their own colours and no others', async (scale) => {
  const ids = drawn(Uint8Array, 600, 600, (x, y) => [1, 9, 5][(Math.floor(x / 37) + Math.floor(y / 41)) % 3]);
  const frame = await render((await recipesOf(ids, scratch(`ids-${scale}.png`)))(), scale);
  expect(frame.legend.labels.map(({ id }) => id)).toEqual([1, 5, 9]);
  expect([coloursIn(frame).size, frame.colourMap]).toEqual([3, undefined]);
});

test.each(['ids.png', 'voc.png'])('over a picture, %s has a clear background and opaque outlines', async (name) => {
  const frame = await render(recipeOf(name), 1, { opacity: 0.4 });
  expect([2, 42, 48].map((x) => pixelAt(frame, x, 20)[3])).toEqual([0, 255, 102]);
  const over = drawn(Uint8Array, 64, 48, () => [10, 200, 90]);
  const pixels = await readSamples(await draw(await open(fixture(name)), { over, opacity: 0.4 }));
  const mixed = [10, 200, 90].map((code, c) => 0.6 * code + 0.4 * pixelAt(frame, 48, 20)[c]);
  expect([...pixels.subarray(0, 3)]).toEqual([10, 200, 90]);
  expect(worstError(pixels.subarray(3 * (20 * 64 + 48)).subarray(0, 3), mixed)).toBeLessThanOrEqual(1);
});

test("flow has torchvision's colours, and arrows that point its way", async () => {
  const swirl = drawn(Float32Array, 16, 16, (x, y) => [x - 7.5, y - 7.5], { channels: ['u', 'v'] });
  const colours = await readSamples(await draw(await assume(swirl, { kind: 'vectors' }), { arrows: false }));
  expect(worstError(colours, readFileSync(fixture('wheel.rgb')))).toBeLessThanOrEqual(2);

  const down = await assume(
    drawn(Float32Array, 32, 32, () => [0, 3], { channels: ['u', 'v'] }),
    { kind: 'vectors' },
  );
  const red = await readSamples(await draw(down), 'r');
  const inkIn = (y) => red.subarray(32 * y, 32 * y + 32).filter((code) => code < 200).length;
  expect([inkIn(0), inkIn(6), inkIn(16)]).toEqual([0, 1, 1]);
  expect(inkIn(25)).toBeGreaterThan(2);
  expect(await render(recipeOf('swirl.flo'), 1)).toMatchObject({
    legend: { kind: 'wheel' },
    range: [0, expect.closeTo(Math.hypot(5, 8))],
  });
});

test('the contour of an 8-bit field is at mid-grey, or where the user says', async () => {
  const disc = circle(32, 32, 20.5);
  const recipe = await recipesOf(
    drawn(Uint8Array, 64, 64, (x, y) => 127.5 + 8 * disc(x, y)),
    scratch('disc.png'),
  );
  const contourOf = (frame) =>
    Array.from({ length: 32 }, (_, x) => x).filter(
      (x) => pixelAt(frame, x, 32)[0] === 16 && pixelAt(frame, x, 32)[2] === 16,
    );
  expect(contourOf(await render(recipe(), 1))).toEqual([11]);
  expect(contourOf(await render(recipe({ op: 'assume', edge: 191.5 }), 1))).toEqual([19]);
});

test('a view of a shader draws no more than the screen takes', async () => {
  const disc = circle(128, 128, 80);
  const recipe = (await recipesOf(drawn(Float32Array, 256, 256, disc), scratch('disc.npy')))({
    op: 'shade',
    factor: 128,
  });
  const before = workbench.cachedBytes;
  const [far, near] = [await render(recipe, 64 / 32768), await render(recipe, 1)];
  expect([pixelAt(far, 32, 32)[0], pixelAt(far, 13, 32)[0], pixelAt(far, 10, 32)[0], pixelAt(near, 0, 0)[0]]).toEqual([
    255, 255, 0, 0,
  ]);
  expect(workbench.cachedBytes - before).toBeLessThan(2 ** 21);
});

test('the command line draws what the library does', async () => {
  expect(planescope(['draw', fixture('range-camera.png'), '--white', '2000', '-o', scratch('drawn.png')]).status).toBe(
    0,
  );
  const expected = await draw(await open(fixture('range-camera.png')), { white: 2000 });
  expect(await readSamples(await open(scratch('drawn.png')))).toEqual(await readSamples(expected));
});
