// The pictures of a report, in a form that every browser shows alike.

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeImage } from '../../formats/writing.ts';
import { channelNames, channelOf, colourChannelNames, depthOf, nominalRangeOf, RGB } from '../../model/image.ts';
import { needsManaging } from '../../model/light.ts';
import { meaningOf } from '../../model/meaning.ts';
import type { Interval } from '../../model/samples.ts';
import { step } from '../../model/steps.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange, finiteRange } from '../../runtime/planes.ts';
import { toRgb } from '../../steps/colour.ts';
import { applySteps } from '../../steps/run.ts';
import { convert } from '../../steps/samples.ts';
import { writeDiff } from '../diff.ts';
import { PICTURES_FOLDER } from '../suite/listing.ts';
import type { Evidence } from '../suite/run.ts';

export const PICTURE_KINDS = ['actual', 'reference', 'difference'] as const;
export type PictureKind = (typeof PICTURE_KINDS)[number];
export const PICTURE_NAME = /^[0-9a-f]{20}-[a-z]+\.png$/;

/** Within the report's folder. A hash keeps any name, in any letter case, from reaching outside or colliding. */
export const picturePath = (check: string, kind: PictureKind): string =>
  `${PICTURES_FOLDER}/${createHash('sha256').update(check).digest('hex').slice(0, 20)}-${kind}.png`;

/** Floats have no limits, so they go by the values that the baseline has. */
async function shownRange(compute: Compute, image: Image, baseline: Image): Promise<Interval> {
  if (depthOf(image) !== undefined) return nominalRangeOf(image);
  const model = depthOf(baseline) === undefined ? baseline : image;
  const ranges = await Promise.all(
    colourChannelNames(model).map((name) => finiteRange(compute, channelOf(model, name))),
  );
  const ends = ranges.flatMap((range) => range ?? []);
  return [Math.min(0, ...ends), Math.max(1, ...ends)];
}

async function asColour(compute: Compute, image: Image): Promise<Image> {
  if (image.meaning.model === 'ycbcr') return toRgb(compute, image, step('rgb', {}));
  if (image.meaning.model !== 'data') return image;
  const inColour = channelNames(image).length >= RGB.length;
  const channels = inColour ? RGB : ['y'];
  const { planes } = await arrange(compute, image, [channelNames(image).slice(0, channels.length)]);
  const meaning = meaningOf(inColour ? 'rgb' : 'grey', 'guess', { depth: image.meaning.depth });
  return { ...image, planes: planes.map((plane) => ({ ...plane, channels })), meaning };
}

async function asBytes(compute: Compute, image: Image, baseline: Image): Promise<Image> {
  const [low, high] = await shownRange(compute, image, baseline);
  const gain = 255 / (high - low);
  const bytes = await convert(
    compute,
    await asColour(compute, image),
    step('convert', { type: 'u8', depth: 8, gain, offset: -low * gain }),
  );
  return { ...bytes, file: undefined };
}

/** As a pane shows it. Linear grey may be any quantity, and so keeps its range. */
function forDisplay(compute: Compute, image: Image): Promise<Image> {
  const isGreyLight = image.meaning.model === 'grey' && image.meaning.transfer === 'linear';
  const shown = isGreyLight ? step('transfer', { curve: 'srgb', direction: 'encode' }) : step('tone', { depth: 8 });
  return applySteps(compute, image, needsManaging(image) ? [shown] : []);
}

export async function writePictures(compute: Compute, folder: string, name: string, evidence: Evidence): Promise<void> {
  const baseline = evidence.reference && (await forDisplay(compute, evidence.reference));
  for (const kind of ['actual', 'reference'] as const) {
    const image = kind === 'reference' ? baseline : evidence.actual && (await forDisplay(compute, evidence.actual));
    if (!image) continue;
    const picture = await asBytes(compute, image, baseline ?? image);
    await writeImage(compute, picture, join(folder, picturePath(name, kind)), { sync: false });
  }
  await writeDiff(compute, evidence, join(folder, picturePath(name, 'difference')));
}
