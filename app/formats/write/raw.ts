import { DEFAULT_CODING } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import { RAW_EXTENSIONS } from '../../model/extensions.ts';
import { formatSize, sameSize } from '../../model/geometry.ts';
import { channelNames, type ImageInfo } from '../../model/image.ts';
import { patternOf } from '../../model/mosaic.ts';
import { note } from '../../model/notes.ts';
import { formatRaw, parseLayout, pixelFormat, planLayout } from '../../model/raw/layout.ts';
import { hintsIn } from '../../model/raw/names.ts';
import { findPixelFormat, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { extensionOf } from '../containers.ts';
import { framed, type Prepared, type Target } from '../output.ts';
import { packFrame } from '../raw/frame.ts';
import { hintsAt } from '../raw/named.ts';
import { RAW } from './capacities.ts';
import { ALL_FORMATS, firstHolding, MOSAIC_FORMATS, plainFormatOf, renamedFor } from './holding.ts';
import { convertTo } from './pixel-format.ts';
import { checkName } from './raw-name.ts';
import { lostCoding } from './reading-back.ts';
import { nearestVideoFormat, refusal } from './refusal.ts';

/** Whether a name only says "some video". One with a size will be read back by that name, so it must tell the truth. */
function isBareYuv(path: string): boolean {
  const { formats, size } = hintsAt(path);
  return !size && String(formats) === String(hintsIn('any.yuv').formats);
}

/** What the name says, or else the layout that the image came in, or else the plainest. */
function formatFor(image: ImageInfo, path: string): PixelFormat | undefined {
  const named = hintsAt(path).formats;
  const source = image.file?.raw ? [parseLayout(image.file.raw, 'raw').format] : [];
  const isVideo = image.meaning.model === 'ycbcr' || channelNames(image).length === 1;
  const isOpen = named.length === 0 || (isVideo && isBareYuv(path));
  const plain = named.length === 0 ? plainFormatOf(image) : undefined;
  return (
    firstHolding(
      isOpen ? [...source, ...(patternOf(image.meaning) ? MOSAIC_FORMATS : []), ...ALL_FORMATS] : named,
      image,
    ) ?? (plain ? pixelFormat(plain) : undefined)
  );
}

async function refuse(compute: Compute, image: Image, target: Target): Promise<never> {
  const named = hintsAt(target.path).formats;
  const isOpen = isBareYuv(target.path);
  const nearest = (isOpen ? undefined : named[0]) ?? nearestVideoFormat(image);
  const holds = (other: ImageInfo): boolean => formatFor(other, target.path) !== undefined;
  const label = isOpen ? 'a .yuv file' : nearest;
  throw await refusal(compute, image, { label, nearest, holds, takesSequences: true }, target);
}

export async function prepareRaw(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { path, to } = target;
  const asked = to === undefined ? undefined : parseLayout(to, 'to');
  const hints = hintsAt(path);
  if (hints.fault && !asked)
    throw new UserError('unfit-format', `${path} cannot be written, as ${hints.fault}.`, { path });
  const format = asked ? pixelFormat(asked.format) : (formatFor(given, path) ?? (await refuse(compute, given, target)));
  const converted = async (owner: Compute, each: Image): Promise<Image> =>
    asked ? convertTo(owner, each, format, RAW) : renamedFor(format, each);
  const image = await converted(compute, given);
  const layout = { width: image.width, height: image.height, ...hints.padding, ...asked, format: format.name };
  if (!sameSize(layout, image)) {
    throw new UserError('invalid', `${to} names another size than the image's ${formatSize(image)}.`, {
      setting: 'to',
    });
  }
  const plan = planLayout(layout, 'to');
  checkName(path, hints, layout, given, image);
  const packed = await packFrame(compute, image, plan, path);
  const reading = note('reads-back', `${path} does not record its layout.`, { path }, [
    { kind: 'read', path, settings: { raw: formatRaw(layout) } },
    ...lostCoding(image, { ...DEFAULT_CODING, ...hints.coding, ...(format.fullRange && { range: 'full' }) }),
  ]);
  return {
    ...framed(plan.start, [packed], async (owner, next) => {
      const stored = await converted(owner, next);
      return { pieces: [await packFrame(owner, stored, plan, path)], notes: stored.notes };
    }),
    image: { ...image, notes: [...image.notes, reading] },
    keeping: format.pattern ? { ...RAW, records: ['pattern'] } : RAW,
  };
}

/** A slip such as `.pgn` or `.gif` must not quietly become raw samples. */
export function isRawOutput(path: string, to: string | undefined): boolean {
  const extension = extensionOf(path);
  return (
    RAW_EXTENSIONS.includes(extension) ||
    !!findPixelFormat(extension) ||
    (to !== undefined && /^(dat|data|dump|out|\d*)$/.test(extension))
  );
}
