import { expect, test } from 'vitest';
import { withEvaluator } from '../../app/engine/evaluator.ts';
import { render } from '../../app/engine/view/render.ts';
import { assume, convert, createImage, readSamples, resize, takePlane, toRgb, toYcbcr } from '../../app/index.ts';
import { SITINGS } from '../../app/model/colour.ts';
import { displaySchema } from '../../app/model/display.ts';
import { step } from '../../app/model/steps.ts';
import { handOver } from '../../app/runtime/ownership.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, worstError } from '../support/images.ts';

const apply = (image, ...steps) =>
  withEvaluator({}, async (evaluator) => handOver(await evaluator.apply(image, steps)));
const samples = async (image, channel?) => [...(await readSamples(await image, channel))];

function video(y, cb, settings) {
  const planes = [{ channels: ['y'], data: y }, ...['cb', 'cr'].map((name) => ({ channels: [name], data: cb }))];
  return createImage({ width: y.length, height: 1, planes, ...settings });
}

test('video levels change depth by shifting, and grey stays grey at full range', async () => {
  const [y, cb] = [Uint8Array.of(16, 235), Uint8Array.of(128, 240)];
  const deeper = (image) => convert(image, { type: 'u16', depth: 10, rescale: true });
  const limited = video(y, cb, { range: 'limited' });
  expect(await samples(deeper(limited), 'y')).toEqual([64, 940]);
  expect(await samples(deeper(limited), 'cb')).toEqual([512, 960]);
  expect(await samples(deeper(await takePlane(limited, { name: 'y' })))).toEqual([64, 940]);
  const full = await deeper(video(Uint8Array.of(0, 255), cb, { range: 'full' }));
  expect([await samples(full, 'y'), (await samples(full, 'cb'))[0]]).toEqual([[0, 1023], 512]);
});

test('a white below the greatest code is white in every conversion', async () => {
  const image = imageOf(Uint8Array.of(100, 40), 2, 1, { depth: 7 });
  const grey = { ...image, meaning: { ...image.meaning, white: 100 } };
  expect(await samples(convert(grey, { type: 'u8', rescale: true }))).toEqual([255, 102]);
  expect(await samples(toRgb(grey, { depth: 8 }), 'g')).toEqual([255, 102]);
  expect(await samples(toYcbcr(grey), 'y')).toEqual([235, 104]);
  expect((await resize(grey, { factor: [2, 1] })).meaning.white).toBe(100);
});

test.each(SITINGS.flatMap((siting) => [16, 17].map((width) => [siting, width])))(
  'flipping keeps chroma sited %s over its luma, at width %i',
  async (siting, width) => {
    // Both ramps hold the x of their own place, so after a flip they must still agree.
    const siteOf = (index) => 2 * index + (siting === 'centre' ? 0.5 : 0);
    const y = Float32Array.from({ length: width }, (_, x) => x);
    const cb = Float32Array.from({ length: Math.ceil(width / 2) }, (_, index) => siteOf(index));
    const flipped = await apply(video(y, cb, { subsampling: '422', siting }), step('flip', { axis: 'horizontal' }));
    const expected = [...cb.keys()].map((index) => width - 1 - siteOf(index));
    expect(worstError((await samples(flipped, 'cb')).slice(1, -1), expected.slice(1, -1))).toBeLessThan(1e-5);
  },
);

const translucent = imageOf(Uint8Array.of(200, 100, 255, 51), 1, 1, { channels: 4 });

test('premultiplying is recorded, and undoing it gives the colour back', async () => {
  const multiplied = await apply(translucent, step('premultiply', {}));
  const undone = await apply(multiplied, step('premultiply', { undo: true }));
  expect([multiplied.meaning.alpha, undone.meaning.alpha]).toEqual(['premultiplied', 'straight']);
  expect(await samples(undone)).toEqual([200, 100, 255, 51]);
});

onEachBackend('a pane', (backend) => {
  test('shows premultiplied colour as it shows the straight colour', async () => {
    const viewport = { width: 1, height: 1, left: 0, top: 0, scaleX: 1, scaleY: 1 };
    const shown = (...steps) =>
      withEvaluator({ backend, sources: { read: async () => translucent } }, async (evaluator) => {
        const query = { recipe: { source: { path: 'any' }, steps }, viewport, display: displaySchema.parse({}) };
        return (await render(evaluator, query)).pixels;
      });
    expect(worstError(await shown(), [136, 116, 147, 255])).toBeLessThanOrEqual(1);
    expect(worstError(await shown(step('premultiply', {})), [136, 116, 147, 255])).toBeLessThanOrEqual(1);
  });
});

test('a result that rests on guesses says so once, until they are settled', async () => {
  const image = video(Uint8Array.of(16, 235), Uint8Array.of(128), { subsampling: '422', range: 'limited' });
  const { notes } = await toRgb(await resize(image, { factor: [2, 1] }));
  expect(notes).toMatchObject([{ code: 'assumed-coding', facts: { facts: ['matrix', 'siting'] } }]);
  const settled = await assume(image, Object.assign({}, ...notes[0].remedies.map(({ settings }) => settings)));
  expect([(await toRgb(settled)).notes, (await takePlane(image, { name: 'y' })).notes]).toEqual([[], []]);
});
