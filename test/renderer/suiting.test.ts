import { expect, test } from 'vitest';
import { liesOver } from '../../renderer/state/suiting.ts';

const image = (kind, channels, file = {}, width = 8) => ({
  width,
  height: 8,
  meaning: { kind },
  planes: [{ channels: [...channels] }],
  file,
});
const palette = { palette: [0] };

test.each([
  ['ids over a photo', image('labels', 'y'), image('colour', 'rgb'), true],
  ['ids over a grey photo', image('labels', 'y'), image('colour', 'y'), true],
  ['a mask over a photo', image('mask', 'y'), image('colour', 'rgb'), true],
  ['a palette over a photo', image('labels', 'rgb', palette), image('colour', 'rgb'), true],
  ['colours over a JPEG', image('labels', 'rgb'), image('colour', 'rgb', { format: 'jpeg' }), true],
  ['two label maps', image('labels', 'y'), image('labels', 'y'), false],
  ['two masks, of which one is not named so', image('mask', 'y'), image('colour', 'y'), false],
  ['two colour maps, of which one is not named so', image('labels', 'rgb'), image('colour', 'rgb'), false],
  [
    'two palettes, of which one is not named so',
    image('labels', 'rgb', palette),
    image('colour', 'rgb', palette),
    false,
  ],
  ['another size', image('labels', 'y'), image('colour', 'rgb', {}, 9), false],
])('%s', (_, labels, photo, expected) => {
  expect(liesOver(labels, photo)).toBe(expected);
});
