import { basename } from 'node:path';
import { DEFAULT_CODING } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import { RAW_EXTENSIONS } from '../../model/extensions.ts';
import { formatSize, sameSize } from '../../model/geometry.ts';
import { channelNames, depthOf, planesAreFullSize, sampleTypeOf, summarise } from '../../model/image.ts';
import { note } from '../../model/notes.ts';
import { formatRaw, parseLayout, pixelFormat, planLayout } from '../../model/raw/layout.ts';
import { hintsIn } from '../../model/raw/names.ts';
import { fieldsOf, findPixelFormat, PIXEL_FORMAT_GROUPS, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { extensionOf } from '../containers.ts';
import { framed, type Prepared } from '../output.ts';
import { convertTo, holdsAsItIs, remedyFor, renamedFor } from './convert.ts';
import { packFrame } from './frame.ts';

/** The first of these formats that stores the image with no loss. */
export function firstHolding(names: readonly string[], image: Image): PixelFormat | undefined {
  const isWhole = (format: PixelFormat): boolean =>
    fieldsOf(format).every(({ word, bits, depth }) => (bits ? bits === depth : word === sampleTypeOf(image)));
  const rangeFits = ({ fullRange }: PixelFormat): boolean =>
    !fullRange || ('range' in image.meaning && image.meaning.range === 'full');
  for (const name of names) {
    const format = pixelFormat(name);
    if (holdsAsItIs(format, image) && isWhole(format) && rangeFits(format)) return format;
  }
  return undefined;
}

/** Without `--to`: what the name says, or else the layout that the image came in, or else the plainest. */
function formatFor(image: Image, path: string): PixelFormat {
  const { formats: named, size } = hintsIn(basename(path));
  const source = image.file?.raw ? [parseLayout(image.file.raw, '--raw').format] : [];
  const count = channelNames(image).length;
  const plain = `${sampleTypeOf(image)}${count > 1 ? `x${count}` : ''}`;
  const all = [...source, ...Object.values(PIXEL_FORMAT_GROUPS).flat()];
  // A name with a size will be read back by that name, so it must tell the truth.
  const isOpen = named.length === 0 || (named.length > 1 && !size && image.meaning.model === 'ycbcr');
  const format = firstHolding(isOpen ? all : named, image);
  if (format) return format;
  const isPlain = named.length === 0 && image.meaning.model !== 'ycbcr' && planesAreFullSize(image);
  if (isPlain) return pixelFormat(plain, path);
  const wanted = named[0] ?? `yuv444p${(depthOf(image) ?? 16) > 8 ? '16le' : ''}`;
  throw new UserError('invalid', `${path}: ${wanted} cannot hold ${summarise(image)}; ${remedyFor(image, wanted)}.`);
}

/** What a raw file cannot record, as the options that bring it back. */
function assumptionsFor({ meaning }: Image, format: PixelFormat): string {
  if (meaning.model !== 'ycbcr') return '';
  const read = { ...DEFAULT_CODING, ...(format.fullRange && { range: 'full' }) };
  const lost = (['matrix', 'range', 'siting'] as const).filter((key) => meaning[key] !== read[key]);
  return lost.map((key) => ` --assume-${key} ${meaning[key]}`).join('');
}

export async function prepareRaw(
  compute: Compute,
  given: Image,
  path: string,
  to: string | undefined,
): Promise<Prepared> {
  const target = to === undefined ? undefined : parseLayout(to, '--to');
  const format = target ? pixelFormat(target.format) : formatFor(given, path);
  const { image, notes } = target
    ? await convertTo(compute, given, format)
    : { image: renamedFor(format, given), notes: [] };
  const layout = { width: image.width, height: image.height, ...target, format: format.name };
  if (!sameSize(layout, image))
    throw new UserError('invalid', `--to ${to} names another size than the image's ${formatSize(image)}.`);
  const plan = planLayout(layout, '--to');
  const packed = await packFrame(compute, image, plan, path);
  return {
    ...framed(plan.start, packed),
    notes: [
      ...notes,
      note('reads-back', `${path} reads back with --raw ${formatRaw(layout)}${assumptionsFor(image, format)}`, {
        path,
      }),
    ],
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
