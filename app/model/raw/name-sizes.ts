// The size and padding in a file's name, which is in lower case.
import type { Size } from '../geometry.ts';
import type { Padding } from './layout.ts';

const NAMED_SIZES: Record<string, [number, number]> = {
  sqcif: [128, 96],
  qcif: [176, 144],
  cif: [352, 288],
  '4cif': [704, 576],
  '16cif': [1408, 1152],
  sif: [352, 240],
  qvga: [320, 240],
  vga: [640, 480],
  svga: [800, 600],
  xga: [1024, 768],
  fhd: [1920, 1080],
  uhd: [3840, 2160],
  '4k': [3840, 2160],
  '8k': [7680, 4320],
};
const WIDTHS: Record<string, number> = {
  360: 640,
  540: 960,
  576: 720,
  720: 1280,
  1080: 1920,
  1440: 2560,
  2160: 3840,
  4320: 7680,
};

const PAIRS = [
  /(?<!\d|(?<![a-z\d])[uif](?=(?:8|16|32|64)x\d(?!\d)))([1-9]\d{0,4}) ?[x×] ?([1-9]\d{0,4})(?!\d)/g,
  /(?<![a-z])w(?:idth)?[=_]?(\d+)[_ ,-]*h(?:eight)?[=_]?(\d+)/g,
];
const SETTING = /(?<![a-z])(pitch|stride|rows|offset)[=_-]?(\d+)(?![\dx])/g;

function sizeCalled(word: string): Size | undefined {
  const lines = /^(\d+)[pi]\d*$/.exec(word)?.[1] ?? '';
  const [width, height] = Object.hasOwn(NAMED_SIZES, word)
    ? (NAMED_SIZES[word] as number[])
    : [WIDTHS[lines], Number(lines)];
  return width && height ? { width, height } : undefined;
}

/** `rest` is the name with `mark` in place of each. */
export function measuresIn(name: string, mark: string): { size: Size | undefined; padding: Padding; rest: string } {
  const [stated, called, padding]: [Size[], Size[], Padding] = [[], [], {}];
  let rest = name.replaceAll(mark, ' ');
  for (const pair of PAIRS) {
    rest = rest.replace(pair, (_, width, height) => {
      stated.push({ width: Number(width), height: Number(height) });
      return mark;
    });
  }
  rest = rest.replace(SETTING, (_, key, value) => {
    if (Number(value)) padding[(key === 'stride' ? 'pitch' : key) as keyof Padding] = Number(value);
    return mark;
  });
  rest = rest.replace(/[a-z\d]+/g, (word) => {
    const size = sizeCalled(word);
    if (size) called.push(size);
    return size ? mark : word;
  });
  // Of several sizes the last is the file's own, as in `clip_1920x1080_to_640x360`, unless it is a kernel's, as in `blur_3x3`.
  const size = stated.findLast(({ width, height }) => width * height > 1024) ?? stated.at(-1) ?? called.at(-1);
  return { size, padding, rest };
}
