import type { Pair, Point } from '../model/geometry.ts';
import { isFloat } from '../model/samples.ts';
import type { Plane } from './addon.ts';
import type { Compute } from './compute.ts';

/** The first pixel of a block that holds NaN or an infinity. */
export interface NonFinite extends Point {
  isNan: boolean;
  /** Such pixels in the block. */
  count: number;
}

const FIGURES = ['count', 'column', 'row', 'isNan'];

/** For each block that has one in the named channels, in reading order. A block has at most 255 pixels. */
export async function findNonFinite(
  compute: Compute,
  source: Plane,
  names: readonly string[],
  [blockWidth, blockHeight]: Pair,
): Promise<NonFinite[]> {
  if (!isFloat(source.type)) return [];
  const wanted = source.channels.reduce((bits, name, index) => bits | (Number(names.includes(name)) << index), 0);
  const [width, height] = [Math.ceil(source.width / blockWidth), Math.ceil(source.height / blockHeight)];
  const target = compute.plane({ width, height, channels: FIGURES, type: 'u8' });
  await compute.run('findNonFinite', { source, wanted, blockWidth, blockHeight, target });
  const figures = await compute.download(target);
  const found: NonFinite[] = [];
  for (let block = 0, at = 0; at < figures.length; block++, at += FIGURES.length) {
    if (figures[at] === 0) continue;
    found.push({
      count: figures[at] as number,
      x: (block % width) * blockWidth + (figures[at + 1] as number),
      y: Math.floor(block / width) * blockHeight + (figures[at + 2] as number),
      isNan: figures[at + 3] === 1,
    });
  }
  return found;
}
