// The colour conversion that `convert` would make anyway, spelt out so that options can reach it.

import { channelsOf } from '../formats/raw/frame.ts';
import { rgbDepthFor, Y4M } from '../formats/write/capacities.ts';
import { storageOf } from '../formats/write/holding.ts';
import { containerFor } from '../formats/writing.ts';
import { subsamplingName } from '../model/colour.ts';
import { UserError } from '../model/errors.ts';
import { type ImageInfo, subsamplingOf, YCBCR } from '../model/image.ts';
import { parseLayout, pixelFormat } from '../model/raw/layout.ts';
import { chromaOf } from '../model/raw/pixel-formats.ts';
import type { Step } from '../model/recipe.ts';
import { step, stepSchemas } from '../model/steps.ts';
import { modelOf } from '../runtime/arrays.ts';
import { type Options, pick } from './schema-options.ts';

const { matrix, range, siting, match } = stepSchemas.ycbcr.shape;
const CODING = { matrix, range, siting };
const TO_RGB = { upsampling: stepSchemas.rgb.shape.upsampling, match };
export const COLOUR_OPTIONS = { ...CODING, ...TO_RGB };

export function colourSteps(image: ImageInfo, options: Options): Step[] {
  if (Object.keys(pick(options, COLOUR_OPTIONS)).length === 0) return [];
  const { to, plane } = options as { to?: string; plane?: string };
  const format = to === undefined ? undefined : pixelFormat(parseLayout(to, 'to').format);
  const video = format && modelOf(channelsOf(format)) === 'ycbcr' ? format : undefined;
  const container = containerFor(options.output as string, options.as as string | undefined);
  const fromYcbcr = image.meaning.model === 'ycbcr';
  const [coded] = Object.keys(pick(options, CODING));

  if (video || YCBCR.some((name) => name === plane?.toLowerCase())) {
    const stays = fromYcbcr && video && String(chromaOf(video)) === String(subsamplingOf(image));
    const stored = video && {
      siting: container === 'y4m' && !stays ? Y4M.sitingOf?.(chromaOf(video)) : undefined,
      subsampling: subsamplingName(chromaOf(video)),
      depth: storageOf(video).depth ?? ('float' as const),
    };
    const implied = { ...stored, range: video?.fullRange ? ('full' as const) : undefined };
    return fromYcbcr && !coded ? [] : [step('ycbcr', { ...implied, ...pick(options, { ...CODING, match }) })];
  }
  if (fromYcbcr && !coded) {
    // The depth that the writer would choose.
    const isPicture = !format && plane === undefined && ['png', 'tiff', 'pnm'].includes(container ?? '');
    return [step('rgb', { ...pick(options, TO_RGB), depth: isPicture ? rgbDepthFor(image) : undefined })];
  }
  const [given] = Object.keys(pick(options, COLOUR_OPTIONS));
  const instead = fromYcbcr ? `; --assume-${coded} says what the input is` : '';
  throw new UserError(
    'invalid',
    `--${coded ?? given} needs a Y'CbCr format in --to, or --plane y, cb or cr${instead}.`,
  );
}
