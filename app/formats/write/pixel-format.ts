// Brings an image to a pixel format, through the engine's steps.

import { blackCodes, DEFAULT_CODING, subsamplingName } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import type { Pair } from '../../model/geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  depthOf,
  hasChannel,
  type ImageInfo,
  nominalRangeOf,
  sampleTypeOf,
  subsamplingOf,
  summarise,
} from '../../model/image.ts';
import { signalChannels } from '../../model/light.ts';
import { withFacts, withLightOf, ycbcrMeaning } from '../../model/meaning.ts';
import { patternOf } from '../../model/mosaic.ts';
import { parseLayout, pixelFormat } from '../../model/raw/layout.ts';
import { chromaOf, fieldsOf, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Remedy } from '../../model/remedies.ts';
import { isFloat, isSigned, nominalRange } from '../../model/samples.ts';
import { LUMA } from '../../model/steps/plane.ts';
import { planeOf } from '../../model/steps/results.ts';
import { step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import { modelOf } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange, fill, interleave } from '../../runtime/planes.ts';
import { toRgb, toYcbcr } from '../../steps/colour.ts';
import { takePlane } from '../../steps/plane.ts';
import { convert } from '../../steps/samples.ts';
import type { Keeping, Target } from '../output.ts';
import { channelsOf } from '../raw/frame.ts';
import type { Capacity } from './capacities.ts';
import { formatInterval, holdsWideIntegers, rangeBeyondNominal } from './clipping.ts';
import { holdsAsItIs, renamedFor, storageOf } from './holding.ts';
import { curveOfCodes, noted, withAlphaOf } from './light.ts';
import { statedLight } from './statements.ts';

const VIDEO: Keeping = { label: "Y'CbCr", records: [], alpha: 'straight' };

/** Grey at video levels is luma already, and only lacks chroma. Any other image stays as it is. */
async function lumaAsVideo(compute: Compute, image: Image, subsampling: Pair): Promise<Image> {
  const { meaning } = image;
  if (meaning.model !== 'grey' || meaning.range !== 'limited' || !hasChannel(image, 'y')) return image;
  const depth = depthOf(image);
  const chroma = compute.plane(planeOf(image, ['cb', 'cr'], sampleTypeOf(image), subsampling));
  await fill(compute, chroma, () => blackCodes('limited', depth)[1]);
  const video = withLightOf(meaning, ycbcrMeaning('user', { ...DEFAULT_CODING, depth }));
  const origins = { ...video.origins, range: meaning.origins.range };
  return { ...image, planes: [...image.planes, chroma], meaning: { ...video, origins } };
}

/** Leaves the depth of stored Y'CbCr for later, where nothing else changes. */
async function toVideo(compute: Compute, given: Image, format: PixelFormat, keeping: Keeping): Promise<Image> {
  const wanted = chromaOf(format);
  const image = await lumaAsVideo(compute, given, wanted);
  const stored = image.meaning.model === 'ycbcr' ? image.meaning : undefined;
  const chromaStays = stored && String(wanted) === String(subsamplingOf(image));
  const range = format.fullRange ? 'full' : undefined;
  const siting = keeping.sitingOf?.(wanted);
  if (chromaStays && (!range || stored.range === range)) {
    // Chroma that is all neutral lies wherever the format likes.
    return { ...image, meaning: { ...stored, standsForRgb: false, ...(image !== given && siting && { siting }) } };
  }
  const subsampling = chromaStays ? undefined : subsamplingName(wanted);
  if (!chromaStays && !subsampling) {
    throw new UserError('invalid', `The subsampling of ${format.name} can be read, but not made.`, { setting: 'to' });
  }
  const settings = { subsampling, range, depth: storageOf(format).depth } as const;
  if (!chromaStays) return toYcbcr(compute, image, step('ycbcr', { ...settings, siting }));
  // Chroma that stays in its place must not be filtered, whatever its siting.
  const result = await toYcbcr(
    compute,
    { ...image, meaning: { ...stored, siting: 'centre' } },
    step('ycbcr', settings),
  );
  return {
    ...result,
    meaning: { ...stored, depth: settings.depth, range: 'full', origins: result.meaning.origins, standsForRgb: false },
  };
}

async function toModel(compute: Compute, image: Image, format: PixelFormat, keeping: Keeping): Promise<Image> {
  const names = channelsOf(format);
  const model = modelOf(names);
  const { type, depth } = storageOf(format);
  if (model === 'ycbcr') return toVideo(compute, image, format, keeping);
  const sameCount = names.length === channelNames(image).length;
  if (model === image.meaning.model || (sameCount && image.meaning.model === 'data')) return image;
  if (model === 'data' || image.meaning.model === 'data') {
    if (sameCount && image.meaning.model !== 'ycbcr') return image;
    const text = `${format.name} cannot be made of ${summarise(image)}.`;
    const first = step('plane', { name: channelNames(image)[0] as string });
    const remedies: Remedy[] = names.length > 1 ? [] : [{ kind: 'add-step', step: first, loses: 'the other channels' }];
    throw new UserError('unsuitable-image', text, {}, remedies);
  }
  if (model === 'rgb')
    return toRgb(
      compute,
      await lumaAsVideo(compute, image, [1, 1]),
      step('rgb', { depth: isSigned(type) ? undefined : (depth ?? 'float') }),
    );
  const grey = await takePlane(compute, image, step('plane', { name: LUMA }));
  const alpha = hasChannel(image, ALPHA) ? [await interleave(compute, [channelOf(image, ALPHA)], [ALPHA])] : [];
  const light = { alpha: image.meaning.alpha };
  const meaning = withFacts(grey.meaning, image.meaning.origins.alpha ?? 'user', light);
  return { ...grey, planes: [...grey.planes, ...alpha], meaning };
}

/** Drops alpha, or adds an opaque one. */
async function withAlpha(compute: Compute, image: Image, wanted: boolean): Promise<Image> {
  const lone = channelNames(image).length === 1 && !wanted;
  if (hasChannel(image, ALPHA) === wanted || lone || image.meaning.model === 'data') return image;
  if (wanted) {
    const alpha = compute.plane(planeOf(image, [ALPHA], sampleTypeOf(image)));
    await fill(compute, alpha, () => nominalRangeOf(image)[1]);
    return { ...image, planes: [...image.planes, alpha] };
  }
  const kept = image.planes
    .map(({ channels }) => channels.filter((name) => name !== ALPHA))
    .filter((names) => names.length > 0);
  const opaque = await arrange(compute, image, kept);
  if (statedLight(image).alpha !== 'premultiplied') return opaque;
  return noted(opaque, 'Without their alpha, the premultiplied colours are the picture over black.');
}

/** A pixel format only says how samples are stored, so it applies no curve, and the user must know where that shows. */
function withCurveNote(given: Image, stored: Image, { label, types }: Keeping & Partial<Capacity>): Image {
  const [wasFloat, isNowFloat] = [given, stored].map((image) => isFloat(sampleTypeOf(image)));
  const { transfer } = statedLight(given);
  if (wasFloat && !isNowFloat && transfer === 'linear') {
    const encoding = step('tone', { tone: 'clip' });
    const remedies: Remedy[] = signalChannels(given) ? [{ kind: 'add-step', step: encoding }] : [];
    return noted(stored, 'The codes are still linear light, which many programs show too dark.', remedies);
  }
  const isEncoded = !wasFloat && !transfer && given.meaning.model !== 'grey' && curveOfCodes(given) !== undefined;
  if (!isEncoded || types?.includes('u8') !== false) return stored;
  return noted(stored, `The floats keep the curve of the codes, though ${label} is taken for linear light.`);
}

/**
 * Depths are rescaled, black to black and white to white, and video levels shift. Integers of 32 or 64 bits, in or
 * out, keep their values.
 */
export async function convertTo(
  compute: Compute,
  source: Image,
  format: PixelFormat,
  keeping: Keeping,
): Promise<Image> {
  const { model, white } = source.meaning;
  if (clashesWithMosaic(source, format)) {
    throw new UserError('unsuitable-image', `${format.name} cannot be made of ${summarise(source)}.`);
  }
  if (model !== 'ycbcr' && white === undefined && holdsAsItIs(format, source)) return renamedFor(format, source);
  const names = channelsOf(format);
  // Dividing by alpha comes before rounding, and multiplying after it.
  const definer = modelOf(names) === 'ycbcr' ? VIDEO : keeping;
  const straightens = names.includes(ALPHA) && definer.alpha === 'straight';
  const given = straightens ? await withAlphaOf(compute, source, definer) : source;
  const storage = storageOf(format);
  const isWhole = holdsWideIntegers(given);
  // Floats with a depth are codes of that depth, which need no rescaling.
  const image = isWhole ? { ...given, meaning: { ...given.meaning, depth: storage.depth } } : given;
  const keepsValues =
    (isWhole && isSigned(storage.type)) ||
    fieldsOf(format).some(({ word, bits }) => !bits && /^[ui](32|64)$/.test(word));
  const modelled = await toModel(compute, image, format, keeping);
  const stored = await convert(compute, modelled, step('convert', { ...storage, rescale: !keepsValues }));
  const result = withCurveNote(
    given,
    renamedFor(format, await withAlpha(compute, stored, names.includes(ALPHA))),
    keeping,
  );
  const beyond = isFloat(storage.type) ? undefined : await rangeBeyondNominal(compute, image);
  const kept = keepsValues ? nominalRange(storage.type) : nominalRangeOf(image);
  if (!beyond || (beyond[0] >= kept[0] && beyond[1] <= kept[1])) return result;
  const [values, span] = [beyond, kept].map(formatInterval);
  return noted(result, `${format.name} clipped values that run from ${values}, as it spans only ${span}.`);
}

/** A container has no padding, but one that gives channels no meaning can keep the order of packed RGB. */
export async function convertForContainer(
  compute: Compute,
  image: Image,
  { path, to = '' }: Target,
  keeping: Keeping,
): Promise<{ image: Image; order: string[] | undefined }> {
  const { format: name, ...padding } = parseLayout(to, 'to');
  const format = pixelFormat(name);
  const hasBitFields = fieldsOf(format).some(({ bits, depth }) => bits < depth);
  if (Object.keys(padding).length > 0 || hasBitFields) {
    const text = `${path}: only a raw file can have the ${hasBitFields ? 'bit fields' : 'size or padding'} of ${to}.`;
    throw new UserError('unfit-format', text, { path }, [{ kind: 'write', extension: 'raw' }]);
  }
  const isPackedRgb = format.regions.length === 1 && modelOf(channelsOf(format)) === 'rgb';
  return {
    image: await convertTo(compute, image, format, keeping),
    order: isPackedRgb ? channelsOf(format) : undefined,
  };
}

/** A mosaic's format takes only one channel, which is under the same filters or states none. */
export const clashesWithMosaic = (image: ImageInfo, { pattern }: PixelFormat): boolean =>
  pattern !== undefined && (channelNames(image).length > 1 || (patternOf(image.meaning) ?? pattern) !== pattern);
