import { subsamplingName } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import { ALPHA, depthOf, hasChannel, isSubsampled, sampleTypeOf, subsamplingOf, YCBCR } from '../../model/image.ts';
import { isFloat, isSigned } from '../../model/samples.ts';
import { step } from '../../model/steps.ts';
import { isBt2100 } from '../../model/transfer.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange } from '../../runtime/planes.ts';
import { applyStep } from '../../steps/run.ts';
import type { Prepared, Target } from '../output.ts';
import type { Capacity } from './capacities.ts';
import { encoders } from './encoders.ts';
import { type Fitted, fitTo } from './fit.ts';
import { isFloatPicture, needsSrgb, noted } from './light.ts';
import { convertForContainer } from './pixel-format.ts';
import { profileBytes } from './statements.ts';

const DEFAULT_QUALITY = 90;
const CODING = { matrix: 'bt601', range: 'full', siting: 'centre' } as const;
const JPEG: Capacity = { label: 'JPEG', types: ['u8'], channelCounts: [1, 3], records: ['profile', 'orientation'] };

/** The least EXIF that holds an orientation. */
function exifFor(orientation = 1): Buffer | undefined {
  const entry = `\x01\x12\0\x03\0\0\0\x01\0${String.fromCharCode(orientation)}\0\0`;
  return orientation > 1 ? Buffer.from(`Exif\0\0MM\0*\0\0\0\x08\0\x01${entry}\0\0\0\0`, 'latin1') : undefined;
}

/** Planes that are coded as JPEG defines go in untouched. */
async function asPlanes(compute: Compute, image: Image): Promise<Fitted> {
  const { meaning } = image;
  const subsampling = subsamplingName(subsamplingOf(image));
  const isCoded =
    meaning.model === 'ycbcr' &&
    meaning.matrix === CODING.matrix &&
    meaning.range === CODING.range &&
    (meaning.siting === CODING.siting || !isSubsampled(image));
  if (isCoded && sampleTypeOf(image) === 'u8' && subsampling) return { image, channels: YCBCR };
  const recoded = await applyStep(
    compute,
    image,
    step('ycbcr', { ...CODING, subsampling: subsampling ?? '420', depth: 8 }),
  );
  const text = "The Y'CbCr was recoded as JPEG defines it: 8 bits of BT.601 in full range, with centred chroma.";
  return { image: noted(recoded, text), channels: YCBCR };
}

/** Light that 8 bits of plain colour cannot stand for becomes the picture that a pane shows. */
async function asShown(compute: Compute, image: Image): Promise<Image> {
  if (!isFloatPicture(image) && !isBt2100(image.meaning.transfer) && !needsSrgb(image, JPEG)) return image;
  return applyStep(compute, image, step('tone', { depth: 8 }));
}

async function inBytes(compute: Compute, image: Image): Promise<Image> {
  const type = sampleTypeOf(image);
  if (isFloat(type) || isSigned(type) || type === 'u8') return image;
  const rounded = await applyStep(compute, image, step('convert', { type: 'u8', rescale: true }));
  return noted(rounded, `The ${depthOf(image)}-bit codes were rounded to JPEG's 8 bits.`);
}

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { path, to, exact, quality = DEFAULT_QUALITY } = target;
  if (exact)
    throw new UserError('unfit-format', `${path}: JPEG is lossy, so it cannot hold the samples exactly.`, { path });
  const asked =
    to === undefined ? await asShown(compute, given) : (await convertForContainer(compute, given, target, JPEG)).image;
  const isPlanar = asked.meaning.model === 'ycbcr' && !hasChannel(asked, ALPHA);
  const mayRound = asked.meaning.model !== 'ycbcr' && !hasChannel(asked, ALPHA);
  const { image, channels } = isPlanar
    ? await asPlanes(compute, asked)
    : await fitTo(compute, mayRound ? await inBytes(compute, asked) : asked, JPEG, { path });
  const { planes } = await arrange(compute, image, isPlanar ? channels.map((name) => [name]) : [channels]);
  const [across, down] = subsamplingOf(image);
  const job = { planes, across, down, quality, profile: profileBytes(image), exif: exifFor(image.file?.orientation) };
  return {
    content: (file) => compute.call(() => encoders.encodeJpeg({ ...job, descriptor: file.fd })),
    image: noted(
      image,
      `JPEG is lossy, so ${path} does not hold these very samples; its quality is ${quality} of 100.`,
    ),
    keeping: JPEG,
  };
}
