import { type Command, DIRECTIONS, section } from '../../parts/commands/command.ts';
import { activePane } from '../../state/document.ts';
import { pan, zoom } from '../../state/view/navigate.ts';
import { setView, toggle, useViewing, type ViewingFlag } from '../../state/viewing.ts';

const flag = (id: ViewingFlag, label: string, keys?: string): Omit<Command, 'menu'> => ({
  id: `toggle-${id}`,
  label,
  keys,
  checked: () => useViewing.getState()[id] === true,
  run: () => toggle(id),
});

/** The next power of two, at which all pixels are the same size. */
const zoomIn = (scale: number): number => 2 ** Math.floor(Math.log2(scale) + 1.01);
const zoomOut = (scale: number): number => 2 ** Math.ceil(Math.log2(scale) - 1.01);

export const VIEW_COMMANDS: Command[] = [
  ...section('View', 'zoom', [
    {
      id: 'fit',
      label: 'Fit',
      keywords: () => ['Zoom to the whole picture'],
      keys: 'KeyF',
      otherKeys: ['$mod+Digit9'],
      run: () => setView(activePane(), undefined),
    },
    {
      id: 'actual-size',
      label: 'Actual size',
      keywords: () => ['Zoom to 100%, or 1:1'],
      keys: '$mod+Digit0',
      run: () => zoom(() => 1),
    },
    {
      id: 'zoom-in',
      label: 'Zoom in',
      keys: 'Equal',
      otherKeys: ['$mod+Equal'],
      run: () => zoom(zoomIn),
    },
    {
      id: 'zoom-out',
      label: 'Zoom out',
      keys: 'Minus',
      otherKeys: ['$mod+Minus'],
      run: () => zoom(zoomOut),
    },
  ]),
  ...section(
    'View',
    'pan',
    DIRECTIONS.map(({ name, key, right, down }) => ({
      id: `pan-${name}`,
      label: `Pan ${name}`,
      keys: `$mod+${key}`,
      run: () => pan(right, down),
    })),
  ),
  ...section('View', 'show', [
    flag('grid', 'Pixel grid', 'KeyG'),
    flag('numbers', 'Numbers on pixels', 'KeyV'),
    flag('hex', 'Hexadecimal', 'KeyH'),
    flag('trueSize', 'True relative size', 'KeyT'),
    flag('orient', 'Turn to EXIF orientation'),
    flag('showFiles', 'File list', '$mod+KeyB'),
    flag('showInspector', 'Inspector', '$mod+KeyI'),
  ]),
];
