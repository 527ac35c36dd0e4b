import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createImage, readSamples, release } from '../../app/index.ts';
import { addon } from '../../app/runtime/addon.ts';
import { between, forAll } from '../support/properties.ts';

const plane = (changes = {}) => ({
  memory: addon.allocate(64),
  offset: 0,
  pitch: 8,
  width: 8,
  height: 8,
  channels: ['y'],
  type: 'u8',
  index: 0,
  ...changes,
});
const fill = (target) =>
  addon.run('combine', { combination: 'sum', sources: [], gains: [], offset: 1, target, limits: [0, 1] }, 'cpu');

test.each([
  { width: 9 },
  { height: 9 },
  { pitch: 9 },
  { pitch: -8 },
  { offset: 1 },
  { offset: -1 },
  { offset: NaN },
  { width: 2 ** 32 + 1 },
  { width: 1.5 },
  { index: 1 },
  { type: 'u16' },
  { type: 'u16', width: 2, offset: 1 },
  { channels: [] },
  { memory: {} },
])('the addon refuses a view with %j', (changes) => {
  expect(() => fill(plane(changes))).toThrow();
});

test('the addon accepts exactly the views that lie inside their memory', () =>
  forAll(
    2000,
    {
      offset: between(0, 70),
      pitch: between(0, 20),
      width: between(0, 9),
      height: between(0, 9),
      count: between(1, 4),
      size: fc.constantFrom(1, 2, 4),
    },
    async ({ count, size, ...view }) => {
      const row = view.width * count * size;
      const aligned = view.offset % size === 0 && view.pitch % size === 0;
      const inside =
        row > 0 && view.height > 0 && view.pitch >= row && view.offset + (view.height - 1) * view.pitch + row <= 64;
      const target = plane({ ...view, channels: Array(count).fill('c'), type: { 1: 'u8', 2: 'i16', 4: 'f32' }[size] });
      const attempt = async () => fill(target);
      expect(
        await attempt().then(
          () => true,
          () => false,
        ),
      ).toBe(aligned && inside);
    },
  ));

test.each([
  ['reach past the end', [0, 1, 2, 3, 4, 5, 6, 7], 16],
  ['are negative', [-1, 0, 0, 0, 0, 0, 0, 0], 16],
  ['run backwards', [1, 0, 0, 0, 0, 0, 0, 0], 16],
  ['lack weights', [0, 0, 0, 0, 0, 0, 0, 0], 15],
])('the addon refuses taps that %s', (_, first, weights) => {
  const axis = { taps: 2, first: addon.table(Int32Array.from(first)), weights: addon.table(new Float32Array(weights)) };
  expect(() =>
    addon.run('resample', { source: plane(), target: plane(), x: axis, y: axis, limits: [0, 255] }, 'cpu'),
  ).toThrow(/first|weights/);
});

test('a table cannot be written to', () => {
  expect(() => fill(plane({ memory: addon.table(new Uint8Array(64)) }))).toThrow(/tables/);
});

test('a released image is refused, but a running job still ends', async () => {
  const image = createImage({ width: 2, height: 1, data: Uint8Array.of(4, 5) });
  const reading = readSamples(image);
  release(image);
  expect([...(await reading)]).toEqual([4, 5]);
  await expect(readSamples(image)).rejects.toThrow(/released/);
});

test('arrays that do not fit their description are refused', () => {
  const data = new Uint8Array(24);
  expect(() => createImage({ width: 4, height: 2, data })).toThrow(/24 bytes.*need 8/);
  expect(() => createImage({ width: 4, height: 2, data, channels: 3, pitch: 11 })).toThrow(/rgb is 11.*at least 12/);
});
