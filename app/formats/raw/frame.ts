// One frame of a raw layout, from a file and to one.

import { DEFAULT_CODING, type YcbcrCoding } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import { nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { type Meaning, type Origin, withFacts, ycbcrMeaning } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import type { Plan } from '../../model/raw/layout.ts';
import { chromaOf, fieldsOf, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import { FILLER } from '../../model/raw/regions.ts';
import type { Image } from '../../runtime/addon.ts';
import { modelOf } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { fill } from '../../runtime/planes.ts';
import type { InputFile } from '../input.ts';
import { meaningFor, withUsualTransfer } from '../metadata.ts';
import { type Packed, packPlanes, uncompressed } from '../packing.ts';
import type { Picture } from '../reader.ts';

export const channelsOf = (format: PixelFormat): string[] => fieldsOf(format).map(({ channel }) => channel);

/** The same words for raw and Y4M, so that a clip cut short in one can match the other. */
export const AFTER_LAST_FRAME = 'left over after its last whole frame';

export function meaningIn(
  format: PixelFormat,
  origin: Origin,
  given: Partial<YcbcrCoding>,
  codingOrigin: Origin,
): Meaning {
  const channels = channelsOf(format);
  const model = modelOf(channels);
  const { depth, pattern } = format;
  if (pattern) {
    // Deeper codes come straight from a sensor. Those of eight bits have mostly been through a curve.
    const transfer = depth === undefined ? 'srgb' : 'linear';
    return withFacts(meaningFor(channels, { depth, kind: 'mosaic', pattern }, origin), 'guess', { transfer });
  }
  if (model !== 'ycbcr')
    return withFacts(
      meaningFor(channels, { depth }, origin),
      codingOrigin,
      model === 'grey' ? { range: given.range } : {},
    );
  // Without subsampling there is no siting to guess.
  const siting = chromaOf(format).some((factor) => factor > 1) ? undefined : DEFAULT_CODING.siting;
  const laidOut = withFacts(ycbcrMeaning('guess', DEFAULT_CODING), origin, { kind: 'colour', depth, siting });
  const stated = withFacts(laidOut, codingOrigin, given);
  return withUsualTransfer(format.fullRange ? withFacts(stated, origin, { range: 'full' }) : stated);
}

function paddingNote(path: string, format: PixelFormat): string {
  const { name, depth } = format;
  return fieldsOf(format)[0]?.bits
    ? `${path} has padding bits that are not zero beside its ${depth}-bit codes, so it may not be ${name}; they are left out.`
    : `${path} has codes over ${2 ** (depth ?? 16) - 1}, whose padding bits are not zero, so it may not be ${name}.`;
}

/** `origin` says how the plan is known. */
export function framePicture(
  file: InputFile,
  { format, planes, neededBytes }: Plan,
  position: number,
  origin: Origin,
  coding: Partial<YcbcrCoding> = {},
  codingOrigin = origin,
): Picture {
  const stored = uncompressed(file, position, neededBytes, planes);
  return {
    ...stored,
    meaning: meaningIn(format, origin, coding, codingOrigin),
    async decode(compute) {
      const unpacked = await stored.decode(compute);
      if (!unpacked.paddingSet) return unpacked;
      const isMasked = fieldsOf(format).some(({ bits }) => bits > 0);
      return {
        planes: unpacked.planes,
        notes: [note('reading', paddingNote(file.path, format), { path: file.path })],
        ...(isMasked && { maskedFrame: { position, bytes: neededBytes } }),
      };
    },
  };
}

/** The image must have the format's channels and sample type. The bytes start at the plan's first plane. */
export async function packFrame(compute: Compute, image: Image, plan: Plan, path: string): Promise<Packed> {
  const planes = [...image.planes];
  if (plan.withFiller.some(({ fields }) => fields.some(({ channel }) => channel === FILLER))) {
    const filler = compute.plane({
      width: image.width,
      height: image.height,
      channels: [FILLER],
      type: sampleTypeOf(image),
    });
    await fill(compute, filler, () => nominalRangeOf(image)[1]);
    planes.push(filler);
  }
  const packed = await packPlanes(compute, { ...image, planes }, plan.withFiller, plan.frameBytes);
  const rounds = fieldsOf(plan.format)[0]?.word === 'f16';
  if (packed.inexact && !rounds)
    throw new UserError('unfit-format', `${path}: some samples do not fit ${plan.format.name}.`, { path });
  return packed;
}
