import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explain } from '../../app/explain/index.ts';
import { compare, createImage, norms, readSamples, toRgb } from '../../app/index.ts';
import { CAUSES } from '../../app/model/corrections.ts';
import { recipeSchema } from '../../app/model/recipe.ts';
import { SAMPLE_TYPES } from '../../app/model/samples.ts';
import { addon } from '../../app/runtime/addon.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { applySteps } from '../../app/steps/run.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, seeded } from '../support/images.ts';
import { CHANGES, change } from './changes.ts';
import { plant } from './mistakes.ts';
import { FORMS, inModel, KERNELS, layer, mapValues, moved, redraw, sampleAt, scene, store } from './pictures.ts';

const picture = scene(seeded(1), 150, 111);
const other = scene(seeded(2), 90, 120);
const bytes = (of) => store(of, FORMS.rgb8);
const explained = (actual, reference, backend = 'cpu') =>
  withCompute(backend, (compute) => explain(compute, actual, reference));
const causesOf = async (actual, reference) => (await explained(actual, reference)).map(({ cause }) => cause);

async function meanSquaredError(actual, reference, steps = { actual: [], reference: [] }) {
  const channels = await withCompute('cpu', async (compute) =>
    norms(await applySteps(compute, actual, steps.actual), await applySteps(compute, reference, steps.reference)),
  );
  const total = (of) => channels.reduce((sum, channel) => sum + of(channel), 0);
  return total(({ mse, counted }) => mse * counted) / total(({ counted }) => counted);
}

onEachBackend('a planted mistake', (backend) => {
  // The order of frames is a matter of clips, and test/checks/clips.test.ts plants those mistakes.
  test.each(CAUSES.filter((cause) => cause !== 'frame-order'))(
    '%s comes first, and its corrected pair has less error',
    async (cause) => {
      for (let seed = 1; seed <= 6; seed++) {
        const { actual, reference, variant, shift } = plant(cause, seeded(seed * 7919), picture, seed === 6 ? 1 : 0);
        const [first] = await explained(actual, reference, backend);
        expect(first?.cause, variant).toBe(cause);
        const left = await meanSquaredError(actual, reference, first.steps);
        expect(left, variant).toBeLessThan(0.7 * (await meanSquaredError(actual, reference)));
        if (shift) expect(Math.hypot(first.parameters.x - shift[0], first.parameters.y - shift[1])).toBeLessThan(0.05);
        for (const steps of Object.values(first.steps)) {
          const made = { source: { path: 'a.png' }, steps };
          expect(recipeSchema.parse(JSON.parse(JSON.stringify(made)))).toEqual(made);
        }
      }
    },
  );
});

test.each(Object.keys(CHANGES))('a content change gets no explanation: %s', async (name) => {
  for (let seed = 1; seed <= 5; seed++) {
    const { actual, reference } = change(CHANGES[name], seeded(seed * 7919), picture, other);
    expect(await explained(actual, reference)).toEqual([]);
  }
});

describe('what is said', () => {
  const rounded = mapValues(picture, Math.round);

  test('a half-texel shift', async () => {
    const [first] = await explained(bytes(picture.map((from) => moved(from, 0.5, 0.5))), bytes(picture));
    expect(first.summary).toMatch(
      /^Shifted by \+0\.50, \+0\.50 px; undoing that removes (9\d|over 99)% of the error\. A missing half-texel offset does this\.$/,
    );
  });

  test('a page 20 levels darker', async () => {
    const [first] = await explained(bytes(mapValues(rounded, (value) => value - 20)), bytes(rounded));
    expect(first).toMatchObject({ cause: 'gain-offset', removed: 1, parameters: { gain: 1, offset: -20 } });
    expect(first.summary).toMatch(/^Values are 20 lower; undoing that removes 100% /);
  });

  test('the share is that of the corrected pair', async () => {
    const [actual, reference] = [bytes(mapValues(picture, (value) => 16 + (value * 219) / 255)), bytes(picture)];
    const [first, ...rest] = await explained(actual, reference);
    const left = (await meanSquaredError(actual, reference, first.steps)) / (await meanSquaredError(actual, reference));
    expect(first.removed).toBeCloseTo(1 - left, 9);
    expect([first.cause, ...rest]).toEqual(['range']);
  });

  test('the share is exact for an image that is corrected in several bands', async () => {
    const [width, height] = [1500, 1501];
    const data = noise('u8', width * height);
    const brighter = data.map((value, i) => (i > data.length - 900 ? 0 : Math.min(value + 20, 255)));
    const [actual, reference] = [imageOf(brighter, width, height), imageOf(data, width, height)];
    const [first] = await explained(actual, reference);
    const left = (await meanSquaredError(actual, reference, first.steps)) / (await meanSquaredError(actual, reference));
    expect(left).toBeGreaterThan(0.01);
    expect(first.removed).toBeCloseTo(1 - left, 9);
  });

  test('a mistake is found behind another depth, colour model or channel layout', async () => {
    const flipped = redraw(rounded, (from, x, y) => sampleAt(from, x, from.height - 1 - y));
    expect(await causesOf(store(rounded, FORMS.rgb16), bytes(rounded))).toEqual(['bit-alignment']);
    expect((await causesOf(store(flipped, FORMS.rgb16), bytes(rounded)))[0]).toBe('flip');
    expect(await causesOf(store(inModel(flipped, FORMS.nv12), FORMS.nv12), bytes(rounded))).toEqual(['flip']);
    expect(await causesOf(await toRgb(bytes(flipped), { order: 'bgr' }), bytes(rounded))).toEqual(['flip']);
  });

  test('a small change of content hides no mistake', async () => {
    const squeezed = redraw(rounded, (from, x, y) =>
      x < 6 && y > 50 && y < 57 ? 0 : 16 + (sampleAt(from, x, y) * 219) / 255,
    );
    const [first] = await explained(bytes(squeezed), bytes(rounded));
    expect(first.cause).toBe('range');
    expect(first.removed).toBeLessThan(0.9);
  });

  test('two mistakes of range and matrix are named together', async () => {
    const coded = store(inModel(picture, FORMS.yuv8), FORMS.yuv8);
    const misread = { ...coded, meaning: { ...coded.meaning, matrix: 'bt709', range: 'full' } };
    const [first] = await explained(await toRgb(misread), await toRgb(coded));
    expect(first.parameters).toEqual({ levels: 'limited', expected: 'bt601', used: 'bt709' });
  });
});

describe('screenshots', () => {
  /** Rows of text on white, under a header; `at` says where each part is drawn from. */
  const ink = layer(
    200,
    200,
    (
      (random) => () =>
        Number(random() < 0.5)
    )(seeded(3)),
  );
  const page = (at, bar = [40, 90, 200]) =>
    bytes(
      [0, 1, 2].map((channel) =>
        layer(400, 300, (column, row) => {
          const [x, y] = at(column, row);
          if (y < 24) return bar[channel];
          return x > 30 && x < 370 && y > 50 && y < 280 && (y >> 1) % 9 < 5 && sampleAt(ink, x >> 1, y >> 1) ? 30 : 255;
        }),
      ),
    );
  const still = page((x, y) => [x, y]);

  test('a page that moved is a shift', async () => {
    const [first] = await explained(
      page((x, y) => [x - 1, y - 37]),
      still,
    );
    expect(first).toMatchObject({ cause: 'shift', parameters: { x: 1, y: 37 }, removed: 1 });
  });

  test('a paragraph that moved, or a header of another colour, is not explained', async () => {
    expect(
      await causesOf(
        page((x, y) => [x, y > 120 ? y - 3 : y]),
        still,
      ),
    ).toEqual([]);
    expect(
      await causesOf(
        page((x, y) => [x, y], [200, 60, 30]),
        still,
      ),
    ).toEqual([]);
    expect(
      await causesOf(
        page((x, y) => [x, y], [30, 140, 60]),
        still,
      ),
    ).toEqual([]);
  });
});

describe('awkward images', () => {
  const [{ width, height, data }] = picture;
  const floats = (values) => imageOf(Float32Array.from(values), width, height);

  test('equal images, other sizes and other channels get nothing', async () => {
    expect(await causesOf(bytes(picture), bytes(picture))).toEqual([]);
    expect(await causesOf(bytes(picture), bytes(other))).toEqual([]);
    const pairs = createImage({ width, height, channels: ['u', 'v'], data: noise('u8', 2 * width * height) });
    expect(await causesOf(pairs, bytes(picture))).toEqual([]);
  });

  test('channels that pair up by place are explained too', async () => {
    const data = noise('u8', 40 * 30 * 3).map((value) => 30 + value / 2);
    const namings = [
      ['c0', 'c1', 'c2'],
      ['r', 'g', 'b'],
      ['y', 'cb', 'cr'],
    ];
    for (const [ours, theirs] of [
      [0, 1],
      [1, 0],
      [0, 2],
      [2, 0],
    ]) {
      const actual = imageOf(
        data.map((value) => value + 9),
        40,
        30,
        { channels: namings[ours] },
      );
      expect(await causesOf(actual, imageOf(data, 40, 30, { channels: namings[theirs] }))).toEqual(['gain-offset']);
    }
    const [unnamed, grey] = [['c0', 'c1'], 2].map((channels, seed) =>
      imageOf(noise('u8', 800, seed + 1), 20, 20, { channels }),
    );
    expect([...(await causesOf(unnamed, grey)), ...(await causesOf(grey, unnamed))]).toEqual([]);
  });

  test('NaN hides no mistake, and is none itself unless it fills an edge', async () => {
    const holed = data.map((value, i) => (i % 997 === 500 ? Number.NaN : value));
    const shifted = moved({ width, height, data: holed }, 0.3, 0, KERNELS.linear).data;
    expect(await causesOf(floats(shifted), floats(holed))).toEqual(['shift']);
    expect(await causesOf(floats(holed.map((value) => value * 1.5)), floats(holed))).toEqual(['gain-offset']);
    expect(await causesOf(floats(holed), floats(data))).toEqual([]);
    expect(await causesOf(floats(data.map(() => Number.NaN)), floats(data))).toEqual([]);
    const edged = data.map((value, i) => (i % width === width - 1 ? Number.NaN : value));
    expect(await causesOf(floats(edged), floats(data))).toEqual(['unwritten-edge']);
  });

  test('flat images are explained only by what a flat image can show', async () => {
    const flat = (...colour) => bytes(colour.map((value) => layer(20, 20, () => value)));
    expect(await causesOf(flat(80, 80, 80), flat(100, 100, 100))).toEqual(['gain-offset']);
    expect((await causesOf(flat(0, 0, 255), flat(255, 0, 0)))[0]).toBe('channel-order');
    expect(await causesOf(flat(10, 200, 90), flat(240, 30, 150))).toEqual([]);
    expect(await causesOf(flat(0, 0, 0), bytes(scene(seeded(4), 20, 20)))).toEqual([]);
  });

  test('any small pair gets the same well-formed answer twice', async () => {
    const side = fc.integer({ min: 1, max: 12 });
    const special = fc.constantFrom(0, 1, Number.NaN, Infinity, 1e300, -5);
    const image = fc.record({
      type: fc.constantFrom(...SAMPLE_TYPES),
      channels: fc.integer({ min: 1, max: 4 }),
      seed: fc.integer({ min: 1, max: 2 }),
      every: fc.integer({ min: 1, max: 9 }),
      special,
    });
    await fc.assert(
      fc.asyncProperty(side, side, image, image, async (across, down, ...both) => {
        const [actual, reference] = both.map(({ type, channels, seed, every, special }) => {
          const samples = noise(type, across * down * channels, seed).map((value, i) => (i % every ? value : special));
          return imageOf(samples, across, down, { channels });
        });
        const found = await explained(actual, reference);
        expect(await explained(actual, reference)).toEqual(found);
        for (const { removed, summary } of found) {
          expect(removed > 0 && removed <= 1).toBe(true);
          expect(summary).not.toMatch(/NaN|undefined|Infinity/);
        }
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('a cause that lies wholly in an ignored region is dropped', async () => {
    const samples = noise('u8', 64 * 64, 3).map((value) => 100 + (value >> 3));
    const reference = imageOf(samples, 64, 64);
    const actual = imageOf(
      samples.map((value, i) => (i % 64 >= 60 ? 0 : value + Number(i === 70))),
      64,
      64,
    );
    const causes = async (x: number) => {
      const ignore = [{ x, y: 0, width: 4, height: 64 }];
      return (await compare(actual, reference, { explain: true, ignore })).explanations.map(({ cause }) => cause);
    };
    expect([await causes(20), await causes(60)]).toEqual([['unwritten-edge'], []]);
  });

  test.each([
    ['channel-order', (samples, at) => samples[at + 2 - 2 * (at % 3)]],
    ['shift', (samples, at) => samples[Math.max(at - 6, at % 3)]],
  ])('%s is found beside a large ignored change', async (cause, mistake) => {
    const { width, height } = bytes(picture);
    const samples = await readSamples(bytes(picture));
    const junk = noise('u8', samples.length, 5);
    const actual = samples.map((_, at) => (Math.floor(at / 3) % width < 60 ? junk[at] : mistake(samples, at)));
    const pair = [actual, samples].map((each) => imageOf(each, width, height, { channels: 3 }));
    const [first] = (await compare(...pair, { explain: true, ignore: [{ x: 0, y: 0, width: 64, height }] }))
      .explanations;
    expect([first?.cause, first?.removed > 0.95]).toEqual([cause, true]);
  });

  test('no corrected image is kept', async () => {
    const [actual, reference] = [bytes(mapValues(picture, (value) => value * 0.9)), bytes(picture)];
    await withCompute('cpu', async (compute) => {
      await explain(compute, actual, reference);
      const before = addon.memoryInUse().host;
      await explain(compute, actual, reference);
      expect(addon.memoryInUse().host).toBeLessThanOrEqual(before);
    });
  });
});
