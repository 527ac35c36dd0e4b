import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withEvaluator } from '../../app/engine/evaluator.ts';
import { createImage, readSamples } from '../../app/index.ts';
import { MATRICES, SITINGS, SUBSAMPLING_FACTORS, SUBSAMPLINGS } from '../../app/model/colour.ts';
import { UserError } from '../../app/model/errors.ts';
import { FILTERS } from '../../app/model/filters.ts';
import { subsampledRect } from '../../app/model/geometry.ts';
import { channelNames, channelOf } from '../../app/model/image.ts';
import { DEFINITIONS, describeStep, stepsSchema } from '../../app/model/recipe.ts';
import { inWholeSamples } from '../../app/model/steps/definition.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { anySeed, between, decimal, forAll } from '../support/properties.ts';

const oneOf = (values) => fc.constantFrom(...values);
const pair = (item) => fc.tuple(item, item);
const some = (op, settings) => fc.record({ op: fc.constant(op), ...settings }, { requiredKeys: ['op'] });
const all = (op, settings) => fc.record({ op: fc.constant(op), ...settings });
const shift = pair(fc.oneof(decimal(-3, 3), between(-2, 2)));
const plane = oneOf(['y', 'cb', 'r', 'luma', '0', 'gb']);

/** Settings for every step, so that a new step cannot be left out. */
const SETTINGS = {
  assume: some('assume', { matrix: oneOf(MATRICES), siting: oneOf(SITINGS) }),
  ycbcr: some('ycbcr', { subsampling: oneOf(SUBSAMPLINGS), siting: oneOf(SITINGS), depth: oneOf([8, 10, 'float']) }),
  rgb: some('rgb', { upsampling: oneOf(['bilinear', 'nearest']), order: oneOf(['rgb', 'bgr']), depth: oneOf([8, 12]) }),
  demosaic: some('demosaic', { method: oneOf(['edge-aware', 'bilinear']) }),
  plane: all('plane', { name: plane }),
  crop: all('crop', {
    rect: fc.record({ x: oneOf([0, 4]), y: oneOf([0, 2]), width: between(9, 20), height: between(9, 20) }),
  }),
  convert: all('convert', { type: oneOf(['u8', 'u16', 'f32']), rescale: fc.boolean() }),
  resize: some('resize', {
    factor: pair(fc.oneof(decimal(0.3, 2.5), oneOf([0.5, 1, 2]))),
    shift,
    filter: oneOf(FILTERS),
    antialias: fc.boolean(),
    extend: fc.boolean(),
    ignoreAlpha: fc.boolean(),
    match: oneOf([undefined, undefined, 'npp']),
  }),
  texture: some('texture', { shift, centre: fc.boolean() }),
  mask: some('mask', { plane }),
  distance: some('distance', { plane, shift, spread: fc.constant(4) }),
  examine: some('examine', { plane, show: oneOf(['error', 'gradient']) }),
  shade: fc.record({
    op: fc.constant('shade'),
    factor: oneOf([0.5, 1, 2.5]),
    outline: decimal(0, 2),
    glow: decimal(0, 2),
  }),
  voronoi: some('voronoi', { plane }),
  flip: all('flip', { axis: oneOf(['horizontal', 'vertical', 'both']) }),
  mix: fc.constant({ op: 'mix', channels: [{ name: '0', from: ['0', '1'], gains: [0.5, 0.25] }] }),
  transfer: some('transfer', { direction: oneOf(['encode', 'decode']), curve: oneOf(['srgb', 'pq', 'hlg']) }),
  tone: some('tone', { exposure: between(-2, 2), tone: oneOf(['clip', 'aces']), depth: oneOf([8, 12]) }),
  waveform: some('waveform', { parade: fc.boolean() }),
  vectorscope: fc.constant({ op: 'vectorscope' }),
  premultiply: some('premultiply', { undo: fc.boolean() }),
  repitch: all('repitch', { padding: between(0, 5) }),
  shear: all('shear', { slope: between(-3, 3) }),
  shiftChroma: some('shiftChroma', { shift }),
  difference: all('difference', { signed: fc.boolean(), against: oneOf([[], [{ op: 'ycbcr' }], [{ op: 'rgb' }]]) }),
};

function sourceOf({ kind, type, width, height, seed }) {
  if (kind === 'mosaic') {
    const grey = sourceOf({ kind: 1, type, width, height, seed });
    return { ...grey, meaning: { ...grey.meaning, kind: 'mosaic', pattern: 'grbg', balance: [1.5, 1.25] } };
  }
  if (typeof kind === 'number')
    return imageOf(noise(type, width * height * kind, seed), width, height, { channels: kind });
  const chroma = subsampledRect({ x: 0, y: 0, width, height }, SUBSAMPLING_FACTORS[kind]);
  const planes = [
    { channels: ['y'], data: noise(type, width * height, seed) },
    { channels: ['cb', 'cr'], data: noise(type, 2 * chroma.width * chroma.height, seed + 1) },
  ];
  return createImage({ width, height, subsampling: kind, planes });
}

/** Stands in for files: each path names an image in memory. */
const sourcesOf = (images) => ({
  read: async (_, { path }) => images[path],
  describe: async ({ path }) => images[path],
});
const layoutOf = ({ planes, threshold, field, notes, ...rest }) => ({
  ...rest,
  planes: planes.map(({ channels, type, width, height, subsampling }) => ({
    channels,
    type,
    width,
    height,
    subsampling,
  })),
});

test('every step is covered here', () => {
  expect(Object.keys(SETTINGS).sort()).toEqual(Object.keys(DEFINITIONS).sort());
});

onEachBackend('the evaluator', (backend) => {
  test('gives any region as that part of the whole, and each result as it was described', async () => {
    const compared = new Set();
    const cases = {
      kind: oneOf([1, 3, 4, 'mosaic', '420', '422', '411']),
      type: oneOf(['u8', 'u16', 'f32']),
      width: between(24, 70),
      height: between(24, 70),
      seed: anySeed,
      given: fc.array(fc.oneof(...Object.values(SETTINGS), SETTINGS.resize), { minLength: 1, maxLength: 3 }),
      shares: fc.array(decimal(0, 0.999), { minLength: 4, maxLength: 4 }),
    };
    await forAll(1500, cases, async ({ given, shares, ...shape }) => {
      const sources = sourcesOf({ a: sourceOf(shape), b: sourceOf({ ...shape, seed: shape.seed + 2 }) });
      const steps = stepsSchema.parse(
        given.map(({ against, ...step }) =>
          against ? { ...step, reference: { source: { path: 'b' }, steps: against } } : step,
        ),
      );
      const recipe = { source: { path: 'a' }, steps };
      await withEvaluator({ backend, sources }, async (evaluator) => {
        const whole = await evaluator.evaluate(recipe).catch((error) => {
          if (!(error instanceof UserError)) throw error;
        });
        if (!whole) return;
        expect(layoutOf(await evaluator.describe(recipe))).toEqual(layoutOf(whole));
        const [x, y] = [Math.floor(shares[0] * whole.width), Math.floor(shares[1] * whole.height)];
        const [width, height] = [
          1 + Math.floor(shares[2] * (whole.width - x)),
          1 + Math.floor(shares[3] * (whole.height - y)),
        ];
        const rect = inWholeSamples({ x, y, width, height }, [whole]);
        const part = await evaluator.evaluate(recipe, rect);
        expect(layoutOf(part)).toEqual(layoutOf(describeStep({ op: 'crop', rect }, whole)));
        for (const name of channelNames(whole)) {
          const { width: row, subsampling } = channelOf(whole, name);
          const at = subsampledRect(rect, subsampling);
          const expected = (await readSamples(whole, name)).filter(
            (_, i) => i % row >= at.x && i % row < at.x + at.width && i >= at.y * row && i < (at.y + at.height) * row,
          );
          expect(worstError(await readSamples(part, name), expected)).toBe(0);
        }
        for (const { op } of steps) compared.add(op);
      });
    });
    expect([...compared].sort()).toEqual(Object.keys(DEFINITIONS).sort());
  });
});
