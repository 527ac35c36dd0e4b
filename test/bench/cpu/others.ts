// The races against OpenCV other than resizing.
import {
  createImage,
  type Image,
  norms,
  readSamples,
  release,
  signedDistance,
  toRgb,
  toYcbcr,
} from '../../../app/index.ts';
import { SAMPLE_TYPES, type Samples, type SampleType } from '../../../app/model/samples.ts';
import { withCompute } from '../../../app/runtime/compute.ts';
import { figuresPlane, onlyChannel, readPlane } from '../../../app/runtime/planes.ts';
import { worstError } from '../../support/images.ts';
import { fastest } from '../timing.ts';
import { EFFORT } from './peers.ts';
import { joined, labelOf, type MASKS, maskOf, type Shape, SIZES, type SizeName, shapeOf, waves } from './pictures.ts';
import { CPU, type Race, timeImage } from './race.ts';

const ALL_SIZES = Object.keys(SIZES) as SizeName[];
const OTHER_SIZES = ALL_SIZES.filter((size) => size !== '4K');
const YCBCR = ['y', 'cb', 'cr'];

function distanceRace(size: SizeName, mask: keyof typeof MASKS): Race {
  return {
    name: `${size} ${mask}`,
    async run(peer) {
      const shape = shapeOf(size, 'u8', 1);
      const input = maskOf(shape, mask);
      const make = (image: Image): Promise<Image> => signedDistance(image, { ...CPU, threshold: 128 });
      const [ours, field] = await timeImage(createImage({ ...shape, data: input }), make, readSamples);
      const { ms, result } = peer({ work: 'distance', ...shape, input }, 'f32');
      const error = worstError(
        field,
        result.map((centres) => centres - Math.sign(centres) / 2),
      );
      // OpenCV keeps squares in f32, which past 4096 pixels picks a wrong neighbour now and then.
      return { ours, peer: ms, bytes: 5 * input.length, error, allowed: shape.width > 4096 ? 1 : 0.001 };
    },
  };
}

export const distanceRaces: Race[] = [
  ...(['blobs', 'one disc', 'noise'] as const).map((mask) => distanceRace('4K', mask)),
  ...OTHER_SIZES.map((size) => distanceRace(size, 'blobs')),
];

function pairOf(shape: Shape): { input: Samples; reference: Samples; images: Image[]; bytes: number } {
  const [input, reference] = [waves(shape, 0.1), waves(shape)];
  const images = [input, reference].map((data) => createImage({ ...shape, data }));
  return { input, reference, images, bytes: 2 * input.byteLength };
}

function normsRace(size: SizeName, type: SampleType, channels: number): Race {
  return {
    name: labelOf(size, type, channels),
    async run(peer) {
      const shape = shapeOf(size, type, channels);
      const { input, reference, images, bytes } = pairOf(shape);
      const ours = await fastest(() => norms(images[0], images[1], CPU), EFFORT);
      images.forEach(release);
      // OpenCV pools the channels, so the figures to compare come from the same samples read as one.
      const pooled = [input, reference].map((data) =>
        createImage({ ...shape, data, width: shape.width * channels, channels: 1 }),
      );
      const [{ normRel }] = await norms(pooled[0], pooled[1], CPU);
      pooled.forEach(release);
      const { ms, result } = peer({ work: 'norms', ...shape, input, reference }, 'f64');
      return { ours, peer: ms, bytes, error: worstError([normRel.inf, normRel.l1, normRel.l2], result), allowed: 1e-6 };
    },
  };
}

export const normsRaces: Race[] = [
  ...[3, 1, 2, 4].map((channels) => normsRace('4K', 'u8', channels)),
  ...OTHER_SIZES.map((size) => normsRace(size, 'u8', 3)),
  ...SAMPLE_TYPES.filter((type) => type !== 'u8').map((type) => normsRace('4K', type, type === 'u16' ? 3 : 1)),
];

export const ssimRaces: Race[] = ALL_SIZES.map((size) => ({
  name: labelOf(size, 'u8', 1),
  run: (peer) =>
    withCompute('cpu', async (compute) => {
      const shape = shapeOf(size, 'u8', 1);
      const { input, reference, images, bytes } = pairOf(shape);
      const [first, second] = images.map((image) => onlyChannel(image.planes[0]));
      const totals = figuresPlane(compute, 2);
      const job = { actual: first, reference: second, range: [0, 255], mask: undefined, totals } as const;
      const ours = await fastest(() => compute.run('ssim', job), EFFORT);
      images.forEach(release);
      const [sum, windows] = await readPlane(compute, totals);
      const { ms, result } = peer({ work: 'ssim', ...shape, input, reference }, 'f64');
      return { ours, peer: ms, bytes, error: worstError([sum / windows], result), allowed: 1e-4 };
    }),
}));

function toYcbcrRace(size: SizeName, order: 'bgr' | 'bgra'): Race {
  return {
    name: `${size} ${order.toUpperCase()} to 4:2:0`,
    async run(peer) {
      const shape = shapeOf(size, 'u8', order.length);
      // OpenCV takes chroma from the first pixel of each four, where Planescope averages them: they agree on flat blocks.
      const smooth = waves(shape);
      const [row, pixel] = [shape.width * order.length, order.length];
      const input = smooth.map(
        (_, i) => smooth[i - (Math.floor(i / row) % 2) * row - (Math.floor(i / pixel) % 2) * pixel],
      );
      const source = createImage({ ...shape, data: input, channels: [...order.replace('a', 'x')] });
      const bgr = { ...source, meaning: { ...source.meaning, model: 'rgb' } } as const;
      const read = async (image: Image): Promise<Samples> =>
        joined(await Promise.all(YCBCR.map((name) => readSamples(image, name))));
      const [ours, planes] = await timeImage(bgr, (image) => toYcbcr(image, CPU), read);
      const { ms, result } = peer({ work: 'toYcbcr', ...shape, input }, 'u8');
      return { ours, peer: ms, bytes: input.length + planes.length, error: worstError(planes, result), allowed: 1 };
    },
  };
}

/** OpenCV refuses odd sizes. */
const EVEN_SIZES = ['4K', '256x256', '1080p', '8K'] as const;

export const toYcbcrRaces: Race[] = [...EVEN_SIZES.map((size) => toYcbcrRace(size, 'bgr')), toYcbcrRace('4K', 'bgra')];

export const toRgbRaces: Race[] = (['4K', '1080p'] as const).map((size) => ({
  name: `${size} 4:2:0 to BGR, nearest chroma`,
  async run(peer) {
    const shape = shapeOf(size, 'u8', 1);
    const chroma = { ...shape, width: shape.width / 2, height: shape.height / 2 };
    const planes = YCBCR.map((name, index) => ({ data: waves(index ? chroma : shape, index), channels: [name] }));
    const make = (image: Image): Promise<Image> => toRgb(image, { ...CPU, order: 'bgr', upsampling: 'nearest' });
    const [ours, bgr] = await timeImage(createImage({ ...shape, planes, subsampling: '420' }), make, readSamples);
    const input = joined(planes.map(({ data }) => data));
    const { ms, result } = peer({ work: 'toRgb', ...shape, height: shape.height * 1.5, input }, 'u8');
    return { ours, peer: ms, bytes: input.length + bgr.length, error: worstError(bgr, result), allowed: 1 };
  },
}));
