import { expect, test } from 'vitest';
import { bindingsOf } from '../../renderer/shell/bindings.ts';
import { search } from '../../renderer/shell/search.ts';

test.each([
  ['French', 'z', 'KeyW', 'ctrl', ['$mod+KeyZ']],
  ['French', '&', 'Digit1', '', ['&', 'Digit1']],
  ['French', '1', 'Digit1', 'shift', ['Digit1']],
  ['French', '-', 'Digit6', '', ['Minus', 'Digit6']],
  ['French', '-', 'Digit6', 'ctrl', ['$mod+Digit6', '$mod+Minus']],
  ['French', ',', 'KeyM', '', ['Comma']],
  ['German', 'Z', 'KeyY', 'ctrl shift', ['$mod+Shift+KeyZ']],
  ['German', '+', 'BracketRight', '', ['Equal']],
  ['German', 'ß', 'Minus', '', ['ß']],
  ['Russian', 'я', 'KeyZ', 'ctrl', ['$mod+KeyZ', '$mod+я']],
  ['Russian', 'ъ', 'BracketRight', '', ['ъ', 'BracketRight']],
  ['Dvorak', ',', 'KeyW', 'ctrl', ['$mod+Comma']],
  ['Caps Lock', 'E', 'KeyE', '', ['KeyE']],
  ['Number pad', 'End', 'Numpad1', '', ['End']],
])('%s: %s on %s with "%s"', (_, key, code, held, bindings) => {
  const press = { key, code, ctrlKey: held.includes('ctrl'), shiftKey: held.includes('shift') };
  expect(bindingsOf({ ...press, altKey: false, metaKey: false })).toEqual(bindings);
});

test('the palette finds the starts of words, in labels before keywords', () => {
  const items = [
    { label: 'Next pane' },
    { label: "Add step: To Y'CbCr", keywords: ['Matrix: BT.709', 'Fill: NaN'] },
    { label: 'Go to the next NaN or Inf' },
  ];
  const found = (typed: string) => search(items, typed).map(({ item }) => items.indexOf(item));
  expect(['nan', 'bt709', '709', 'ycbcr', 'pa ne', 'next', ''].map(found)).toEqual([
    [2, 1],
    [1],
    [1],
    [1],
    [0],
    [0, 2],
    [0, 1, 2],
  ]);
});
