import { createImage, type Image, readSamples, resize } from '../../../app/index.ts';
import { nominalRange, type Samples, type SampleType } from '../../../app/model/samples.ts';
import { joined, labelOf, type Shape, type SizeName, shapeOf, waves } from './pictures.ts';
import { CPU, type Race, timeImage } from './race.ts';

/** With the taps of the peers' filters. Both have a Lanczos of four lobes. */
const FILTERS = {
  nearest: { filter: 'nearest' },
  linear: { filter: 'linear' },
  cubic: { filter: 'catmull-rom' },
  lanczos: { filter: 'sinc', lobes: 4 },
  area: { filter: 'super' },
} as const;
type Filter = keyof typeof FILTERS;

const SMOOTH = ['linear', 'cubic', 'lanczos'] as const;
/** OpenCV moves in 32nds of a pixel. */
const SHIFT = 11 / 32;

/** A factor of 1 stands for a shift. */
const CASES: [SizeName, SampleType, channels: number, factor: number, readonly Filter[]][] = [
  ['4K', 'u8', 3, 0.73, ['nearest', ...SMOOTH, 'area']],
  ['4K', 'u8', 3, 1.5, SMOOTH],
  ['4K', 'u8', 3, 1, SMOOTH],
  ['4K', 'f32', 1, 0.73, SMOOTH],
  ['4K', 'u8', 3, 0.5, ['linear', 'area']],
  ['4K', 'u8', 3, 0.137, ['linear', 'area']],
  ['4K', 'u8', 1, 0.41, ['linear', 'cubic']],
  ['4K', 'u8', 4, 0.87, ['linear', 'cubic']],
  ['4K', 'u16', 1, 1.19, ['linear', 'lanczos']],
  ['1080p', 'u8', 1, 2, ['linear', 'cubic']],
  ['1080p', 'u8', 2, 1.07, ['cubic']],
  ['1080p', 'u16', 3, 0.61, ['linear', 'cubic']],
  ['1080p', 'i16', 1, 1.33, ['cubic']],
  ['1080p', 'f32', 3, 1.21, ['linear', 'cubic']],
  ['1080p', 'f32', 1, 1, ['linear', 'cubic']],
  ['1080p', 'f64', 1, 0.9, ['cubic']],
  ['1279x719', 'u8', 3, 2.71, ['linear', 'lanczos']],
  ['256x256', 'u8', 3, 0.73, ['linear', 'cubic']],
  ['8K', 'u8', 3, 0.29, ['cubic', 'area']],
];

/** As a share of the range, and away from the borders, which each library extends in its own way. */
function worstInside(ours: Samples, theirs: Samples, { width, height, channels, type }: Shape): number {
  const [low, high] = nominalRange(type);
  const [margin, row] = [16, width * channels];
  let worst = ours.length === theirs.length ? 0 : Infinity;
  for (let y = 0; y < ours.length / row; y++) {
    if (y % height < margin || y % height >= height - margin) continue;
    for (let i = y * row + margin * channels; i < (y + 1) * row - margin * channels; i++)
      worst = Math.max(worst, Math.abs(ours[i] - theirs[i]));
  }
  return worst / (high - low);
}

function race(shape: Shape, factor: number, filter: Filter, planar: boolean): Race['run'] {
  return async (peer) => {
    const size = { width: Math.round(shape.width * factor), height: Math.round(shape.height * factor) };
    const layout = planar ? { ...shape, channels: 1 } : shape;
    const planes = Array.from({ length: planar ? shape.channels : 1 }, (_, index) => ({
      data: waves(layout, index),
      channels: planar ? [`c${index}`] : shape.channels,
    }));
    const input = joined(planes.map(({ data }) => data));
    const shift = factor === 1 ? SHIFT : 0;
    // OpenCV's nearest rounds down from a pixel's corner.
    const ourShift = filter === 'nearest' ? 0.499999 : shift;
    const options = { ...FILTERS[filter], ...CPU, size, shift: [ourShift, ourShift], extend: true, antialias: planar };
    const read = async (image: Image): Promise<Samples> =>
      planar ? joined(await Promise.all(planes.map((_, index) => readSamples(image, index)))) : readSamples(image);
    const [ours, samples] = await timeImage(createImage({ ...shape, planes }), (image) => resize(image, options), read);
    const { ms, result } = peer(
      { work: 'resize', ...shape, input, targetWidth: size.width, targetHeight: size.height, filter, shift },
      shape.type,
    );
    const error = worstInside(samples, result, { ...layout, ...size });
    return { ours, peer: ms, bytes: input.byteLength + result.byteLength, error, allowed: 0.01 };
  };
}

/** zimg takes planes apart and widens its filters when shrinking, so against it Planescope does both too. */
export function resizeRaces(peer: 'opencv' | 'zimg'): Race[] {
  const zimgHas = (type: SampleType, filter: Filter): boolean =>
    ['u8', 'u16', 'f32'].includes(type) && filter !== 'nearest' && filter !== 'area';
  return CASES.flatMap(([size, type, channels, factor, filters]) =>
    filters
      .filter((filter) => peer === 'opencv' || zimgHas(type, filter))
      .map((filter) => ({
        name: `${labelOf(size, type, channels)} ${factor === 1 ? 'shift' : `x${factor}`} ${filter}`,
        run: race(shapeOf(size, type, channels), factor, filter, peer === 'zimg'),
      })),
  );
}
