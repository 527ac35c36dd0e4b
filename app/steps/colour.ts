import {
  blackCodes,
  type ColourMatrix,
  cositing,
  rgbToYcbcrMatrix,
  type Triple,
  triple,
  type YcbcrCoding,
  ycbcrToRgbMatrix,
} from '../model/colour.ts';
import { isEmpty, type Rect, subsampledRect, wholeOf } from '../model/geometry.ts';
import {
  ALPHA,
  channelOf,
  colourChannelNames,
  depthOf,
  hasChannel,
  type ImageInfo,
  nominalRangeOf,
  type PlaneInfo,
  RGB,
  sampleTypeOf,
  subsamplingOf,
  YCBCR,
} from '../model/image.ts';
import type { YcbcrMeaning } from '../model/meaning.ts';
import { patternOf } from '../model/mosaic.ts';
import { nppToRgb, nppToYcbcr } from '../model/npp/colour.ts';
import { nominalRange } from '../model/samples.ts';
import { planYcbcr, rgb, storageFor, ycbcr } from '../model/steps/colour.ts';
import { PLAIN_DEMOSAIC } from '../model/steps/demosaic.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import type { Channel, Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { ColourJob } from '../runtime/jobs.ts';
import { combine, cropUnder, fillAround, interleave } from '../runtime/planes.ts';
import { demosaic } from './demosaic.ts';
import { type Runner, runnerOf, type Work } from './runner.ts';
import { convert } from './samples.ts';

/** Grey serves as red, green and blue alike. */
function rgbChannels(image: Image): Triple<Channel> {
  return triple((c) =>
    channelOf(image, image.meaning.model === 'rgb' ? RGB[c] : (colourChannelNames(image)[0] as string)),
  );
}

function colourJob(
  inRgb: Image,
  inYcbcr: Image,
  { siting }: YcbcrCoding,
  written: Rect,
): Pick<ColourJob, 'rgb' | 'ycbcr' | 'x' | 'y'> {
  const [across, down] = channelOf(inYcbcr, 'cb').subsampling;
  const channels = rgbChannels(inRgb);
  return {
    rgb: triple((c) => cropUnder(channels[c], written)),
    ycbcr: triple((c) => cropUnder(channelOf(inYcbcr, YCBCR[c]), written)),
    x: { factor: across, cosited: cositing(siting)[0] },
    y: { factor: down, cosited: cositing(siting)[1] },
  };
}

export async function copyAlpha(compute: Compute, from: Image, to: Image): Promise<void> {
  if (!hasChannel(from, ALPHA)) return;
  const limits = nominalRangeOf(to);
  const gains = [limits[1] / nominalRangeOf(from)[1]];
  await combine(compute, [channelOf(from, ALPHA)], channelOf(to, ALPHA), { gains, limits });
}

/** The input's white need not be its depth's greatest code. */
function encodingMatrix(image: ImageInfo, coding: YcbcrCoding, depth: number | undefined): ColourMatrix {
  const matrix = rgbToYcbcrMatrix(coding, { rgb: depthOf(image), ycbcr: depth });
  const gain = nominalRange(sampleTypeOf(image), depthOf(image))[1] / nominalRangeOf(image)[1];
  return triple((c) => [...triple((i) => matrix[c][i] * gain), matrix[c][3]]);
}

export const toYcbcr: Runner<StepOf<'ycbcr'>> = runnerOf(ycbcr, async ({ compute, image: given, step, result }) => {
  const { asStored, through, coding, subsampling, depth } = planYcbcr(step, given);
  if (asStored) return given.planes;
  const image = through ? await toRgb(compute, given, through) : given;
  const made = {
    ...result,
    planes: result.planes.map((plane, index) => compute.plane(plane, step.pitches?.[index] ?? undefined)),
  };
  const npp = step.match && nppToYcbcr(image, coding, subsampling);
  const area = wholeOf(npp?.written ?? image);
  if (!isEmpty(area)) {
    await compute.run('toYcbcr', {
      ...colourJob(image, made, coding, area),
      matrix: npp?.matrix ?? encodingMatrix(image, coding, depth),
      limits: nominalRangeOf(made),
      nppRecipe: npp?.nppRecipe ?? 0,
    });
  }
  for (const [index, black] of blackCodes(coding.range, depth).entries()) {
    const plane = made.planes[index] as Plane;
    await fillAround(compute, plane, subsampledRect(area, plane.subsampling), () => black);
  }
  await copyAlpha(compute, image, made);
  return made.planes;
});

/** libjpeg interpolates only chroma that is halved, and that is over two samples wide if halved across. */
function repeatsChroma(image: Image): boolean {
  const [across, down] = subsamplingOf(image);
  const isPicture = image.meaning.model === 'ycbcr' && image.meaning.standsForRgb;
  return Boolean(isPicture) && (across > 2 || down > 2 || (across === 2 && image.width <= 4));
}

async function decode({ compute, image, step, result }: Work<StepOf<'rgb'>>, coding: YcbcrMeaning): Promise<Plane[]> {
  const plane = compute.plane(result.planes[0] as PlaneInfo);
  const made = { ...result, planes: [plane] };
  const npp = step.match && nppToRgb(image, coding, step.order);
  const area = wholeOf(npp?.written ?? image);
  if (!isEmpty(area)) {
    await compute.run('toRgb', {
      ...colourJob(made, image, coding, area),
      matrix: npp?.matrix ?? ycbcrToRgbMatrix(coding, { rgb: depthOf(made), ycbcr: depthOf(image) }),
      limits: nominalRangeOf(made),
      nppRecipe: npp?.nppRecipe ?? 0,
      bilinear: step.upsampling === 'bilinear' && !repeatsChroma(image),
    });
  }
  await fillAround(compute, plane, area, () => 0);
  await copyAlpha(compute, image, made);
  return made.planes;
}

export const toRgb: Runner<StepOf<'rgb'>> = runnerOf(rgb, async (work) => {
  const { compute, step, result } = work;
  const image = patternOf(work.image.meaning) ? await demosaic(compute, work.image, PLAIN_DEMOSAIC) : work.image;
  if (image.meaning.model === 'ycbcr') return decode(work, image.meaning);
  const colours = rgbChannels(image);
  const alpha = hasChannel(image, ALPHA) ? [channelOf(image, ALPHA)] : [];
  const sources = [...(step.order === 'rgb' ? colours : colours.toReversed()), ...alpha];
  const planes = [await interleave(compute, sources, (result.planes[0] as PlaneInfo).channels)];
  if (step.depth === undefined) return planes;
  const { depth, white } = image.meaning;
  const arranged = { ...result, planes, meaning: { ...result.meaning, depth, white } };
  return (await convert(compute, arranged, makeStep('convert', { ...storageFor(image, step.depth), rescale: true })))
    .planes;
});
