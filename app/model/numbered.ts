// Names such as `shot%04d.exr`, which stand for numbered files.

/** A `%d` that starts a word, as in `100%done.png`, is only text. */
const PATTERN = /^(.*[\\/]|)([^\\/]*)%(?:0(\d{1,2})d|d(?![a-z]))([^\\/]*)$/is;

export interface Numbering {
  /** With its last slash, or empty. */
  folder: string;
  before: string;
  digits: number;
  after: string;
}

export function numberingOf(path: string): Numbering | undefined {
  const [whole, folder = '', before = '', digits = 1, after = ''] = PATTERN.exec(path) ?? [];
  return whole === undefined ? undefined : { folder, before, digits: Number(digits), after };
}

export const pathAt = ({ folder, before, digits, after }: Numbering, number: number): string =>
  folder + before + String(number).padStart(digits, '0') + after;

/** Undefined for a path that is none of these files. */
export function numberIn(numbering: Numbering, path: string): number | undefined {
  const text = path.slice(numbering.folder.length + numbering.before.length, path.length - numbering.after.length);
  return /^\d{1,15}$/.test(text) && pathAt(numbering, Number(text)) === path ? Number(text) : undefined;
}

const MOST_RANGES = 5;

/** Of numbers in order. */
export function rangesOf(numbers: readonly number[]): [first: number, last: number][] {
  const ranges: [number, number][] = [];
  for (const number of numbers) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

/** Such as `3, 7 to 9`. */
export function rangesInWords(ranges: readonly (readonly [first: number, last: number])[]): string {
  const words = ranges.slice(0, MOST_RANGES).map(([first, last]) => (first === last ? first : `${first} to ${last}`));
  return words.join(', ') + (ranges.length > MOST_RANGES ? ' and more' : '');
}

/** The patterns that cover some paths, each by the last number in their names. The longest sequence comes first. */
export function sequencesAmong(paths: readonly string[]): { path: string; files: string[] }[] {
  const groups = new Map<string, { digits: number; files: string[] }>();
  for (const path of paths) {
    const [, before, digits, after] = /^(.*?)(\d+)([^\d\\/]*\.\w+)$/s.exec(path) ?? [];
    if (!digits) continue;
    const group = groups.get(`${before}\0${after}`) ?? { digits: Infinity, files: [] };
    group.digits = Math.min(group.digits, digits.length);
    group.files.push(path);
    groups.set(`${before}\0${after}`, group);
  }
  return [...groups]
    .map(([key, { digits, files }]) => {
      const path = key.replace('\0', `%0${digits}d`);
      const numbering = numberingOf(path);
      return { path, files: files.filter((file) => numbering && numberIn(numbering, file) !== undefined) };
    })
    .sort((a, b) => b.files.length - a.files.length);
}
