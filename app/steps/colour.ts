import {
  blackCodes,
  cositing,
  DEFAULT_CODING,
  rgbToYcbcrMatrix,
  SUBSAMPLING_FACTORS,
  type Triple,
  triple,
  type YcbcrCoding,
  ycbcrToRgbMatrix,
} from '../model/colour.ts';
import { UserError } from '../model/errors.ts';
import { type Pair, type Rect, sameSize, subsampledRect, wholeOf } from '../model/geometry.ts';
import {
  ALPHA,
  channelNames,
  channelOf,
  colourChannelNames,
  depthOf,
  hasChannel,
  nominalRangeOf,
  RGB,
  sampleTypeOf,
  subsamplingOf,
  summarise,
  YCBCR,
  type YcbcrColour,
} from '../model/image.ts';
import { checkNppStorage, type NppColour, nppToRgb, nppToYcbcr } from '../model/npp/colour.ts';
import { isFloat, isSigned, nominalRange, type SampleType } from '../model/samples.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import type { Channel, ColourJob, Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { combine, cropUnder, fillAround, interleave, onlyChannel } from '../runtime/planes.ts';
import { convert } from './samples.ts';

interface Storage {
  type: SampleType;
  depth: number | undefined;
}

function storageFor(image: Image, wanted: number | 'float' | undefined): Storage {
  const type = sampleTypeOf(image);
  if (wanted === 'float') return { type: type === 'f64' ? type : 'f32', depth: undefined };
  if (wanted === undefined && isFloat(type)) return { type, depth: depthOf(image) };
  const depth = wanted ?? Math.max(depthOf(image) ?? 8, 8);
  return { type: depth > 8 ? 'u16' : 'u8', depth };
}

function checkColour(image: Image): void {
  if (image.colour.model === 'data' || isSigned(sampleTypeOf(image))) {
    throw new UserError(`Colour conversion needs unsigned or float RGB, grey or Y'CbCr, not ${summarise(image)}.`);
  }
}

/** Grey serves as red, green and blue alike. */
function rgbChannels(image: Image): Triple<Channel> {
  return triple((c) =>
    channelOf(image, image.colour.model === 'rgb' ? RGB[c] : (colourChannelNames(image)[0] as string)),
  );
}

function colourJob(
  rgb: Triple<Channel>,
  ycbcr: Triple<Channel>,
  { siting }: YcbcrCoding,
  written: Rect,
): Pick<ColourJob, 'rgb' | 'ycbcr' | 'x' | 'y'> {
  const [across, down] = ycbcr[1].subsampling;
  return {
    rgb: triple((c) => cropUnder(rgb[c], written)),
    ycbcr: triple((c) => cropUnder(ycbcr[c], written)),
    x: { factor: across, cosited: cositing(siting)[0] },
    y: { factor: down, cosited: cositing(siting)[1] },
  };
}

async function copyAlpha(compute: Compute, image: Image, target: Channel, { type, depth }: Storage): Promise<void> {
  const limits = nominalRange(type, depth);
  await combine(compute, [channelOf(image, ALPHA)], target, { gains: [limits[1] / nominalRangeOf(image)[1]], limits });
}

/** NPP may leave the last rows and columns unwritten. */
function extentFor(
  image: Image,
  npp: NppColour | undefined,
): { area: Rect; written: Rect | undefined; empty: boolean } {
  const area = wholeOf(npp?.written ?? image);
  return { area, written: sameSize(area, image) ? image.written : area, empty: area.width * area.height === 0 };
}

async function encode(
  compute: Compute,
  image: Image,
  coding: YcbcrCoding,
  subsampling: Pair,
  storage: Storage,
  { pitches, match }: StepOf<'ycbcr'>,
): Promise<Image> {
  const { type, depth } = storage;
  const planes: Plane[] = YCBCR.map((name, index) => {
    const factors: Pair = index ? subsampling : [1, 1];
    const shape = { ...subsampledRect(wholeOf(image), factors), channels: [name], type, subsampling: factors };
    return compute.plane(shape, pitches?.[index]);
  });
  if (match) checkNppStorage(image, type);
  const npp = match && nppToYcbcr(image, coding, subsampling);
  const { area, written, empty } = extentFor(image, npp);
  if (!empty) {
    await compute.run('toYcbcr', {
      ...colourJob(
        rgbChannels(image),
        triple((c) => onlyChannel(planes[c] as Plane)),
        coding,
        area,
      ),
      matrix: npp?.matrix ?? rgbToYcbcrMatrix(coding, { rgb: depthOf(image), ycbcr: depth }),
      limits: nominalRange(type, depth),
      nppRecipe: npp?.nppRecipe ?? 0,
    });
  }
  for (const [index, plane] of planes.entries()) {
    const black = blackCodes(coding.range, depth)[index] as number;
    await fillAround(compute, plane, subsampledRect(area, plane.subsampling), () => black);
  }
  if (hasChannel(image, ALPHA)) {
    const alpha = compute.plane({ ...wholeOf(image), channels: [ALPHA], type });
    await copyAlpha(compute, image, onlyChannel(alpha), storage);
    planes.push(alpha);
  }
  return { ...image, planes, written, colour: { model: 'ycbcr', ...coding, depth, assumed: [] } };
}

export async function toYcbcr(compute: Compute, image: Image, step: StepOf<'ycbcr'>): Promise<Image> {
  checkColour(image);
  const stored = image.colour.model === 'ycbcr' ? image.colour : undefined;
  const { matrix, range, siting } = stored ?? DEFAULT_CODING;
  const coding = { matrix: step.matrix ?? matrix, range: step.range ?? range, siting: step.siting ?? siting };
  const subsampling =
    stored && !step.subsampling ? subsamplingOf(image) : SUBSAMPLING_FACTORS[step.subsampling ?? '420'];
  const storage = storageFor(image, step.depth);
  if (!stored) return encode(compute, image, coding, subsampling, storage, step);

  const asStored = [matrix, range, siting, subsamplingOf(image), depthOf(image)];
  const asWanted = [coding.matrix, coding.range, coding.siting, subsampling, storage.depth];
  if (String(asStored) === String(asWanted) && !step.pitches) return image;
  // Floats neither round nor clip on the way, and chroma that stays in its place is not filtered.
  const inPlace =
    String([siting, subsamplingOf(image)]) === String([coding.siting, subsampling]) && siting === 'centre';
  const through = makeStep('rgb', step.match ? {} : { depth: 'float', upsampling: inPlace ? 'nearest' : 'bilinear' });
  return encode(compute, await toRgb(compute, image, through), coding, subsampling, storage, step);
}

async function decode(compute: Compute, image: Image, colour: YcbcrColour, step: StepOf<'rgb'>): Promise<Image> {
  const storage = storageFor(image, step.depth);
  const { type, depth } = storage;
  const channels = [...step.order, ...(hasChannel(image, ALPHA) ? [ALPHA] : [])];
  const plane = compute.plane({ ...wholeOf(image), channels, type });
  if (step.match) checkNppStorage(image, type);
  const npp = step.match && nppToRgb(image, colour, step.order);
  const { area, written, empty } = extentFor(image, npp);
  const result: Image = { ...image, planes: [plane], written, colour: { model: 'rgb', depth } };
  if (!empty) {
    await compute.run('toRgb', {
      ...colourJob(
        rgbChannels(result),
        triple((c) => channelOf(image, YCBCR[c])),
        colour,
        area,
      ),
      matrix: npp?.matrix ?? ycbcrToRgbMatrix(colour, { rgb: depth, ycbcr: depthOf(image) }),
      limits: nominalRange(type, depth),
      nppRecipe: npp?.nppRecipe ?? 0,
      bilinear: step.upsampling === 'bilinear',
    });
  }
  await fillAround(compute, plane, area, () => 0);
  if (hasChannel(image, ALPHA)) await copyAlpha(compute, image, channelOf(result, ALPHA), storage);
  return result;
}

export async function toRgb(compute: Compute, image: Image, step: StepOf<'rgb'>): Promise<Image> {
  checkColour(image);
  if (image.colour.model === 'ycbcr') return decode(compute, image, image.colour, step);
  const rgb = rgbChannels(image);
  const alpha = channelNames(image).filter((name) => name === ALPHA);
  const sources = [...(step.order === 'rgb' ? rgb : rgb.toReversed()), ...alpha.map((name) => channelOf(image, name))];
  const plane = await interleave(compute, sources, [...step.order, ...alpha]);
  const result: Image = { ...image, planes: [plane], colour: { model: 'rgb', depth: depthOf(image) } };
  if (step.depth === undefined) return result;
  return convert(compute, result, makeStep('convert', { ...storageFor(image, step.depth), rescale: true }));
}
