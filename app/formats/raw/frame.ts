// One frame of a raw layout, from a file and to one.

import { DEFAULT_CODING, type YcbcrCoding } from '../../model/colour.ts';
import { UserError } from '../../model/errors.ts';
import { nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { type Meaning, meaningOf, withFacts, ycbcrMeaning } from '../../model/meaning.ts';
import { type Note, note } from '../../model/notes.ts';
import type { Plan } from '../../model/raw/layout.ts';
import { chromaOf, FILLER, fieldsOf, type PixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Image } from '../../runtime/addon.ts';
import { modelOf } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { fill } from '../../runtime/planes.ts';
import type { InputFile, Loaded } from '../input.ts';
import { type Packed, packPlanes, unpackPlanes } from '../packing.ts';

export const channelsOf = (format: PixelFormat): string[] => fieldsOf(format).map(({ channel }) => channel);

function colourFor(format: PixelFormat, given: Partial<YcbcrCoding>): Meaning {
  const model = modelOf(channelsOf(format));
  const { depth } = format;
  if (model !== 'ycbcr') return meaningOf(model, 'file', { depth, range: model === 'grey' ? given.range : undefined });
  // Without subsampling there is no siting to guess.
  const siting = chromaOf(format).some((factor) => factor > 1) ? undefined : DEFAULT_CODING.siting;
  const stated = { siting, ...given, ...(format.fullRange && { range: 'full' as const }) };
  return withFacts(ycbcrMeaning('guess', DEFAULT_CODING), 'file', { kind: 'colour', depth, ...stated });
}

function paddingNote(path: string, format: PixelFormat): string {
  const { name, depth } = format;
  return fieldsOf(format)[0]?.bits
    ? `${path} has padding bits that are not zero beside its ${depth}-bit codes, so it may not be ${name}; they are left out.`
    : `${path} has codes over ${2 ** (depth ?? 16) - 1}, whose padding bits are not zero, so it may not be ${name}.`;
}

/** `coding` is what the file states. */
export async function readFrame(
  compute: Compute,
  file: InputFile,
  plan: Plan,
  position: number,
  coding: Partial<YcbcrCoding> = {},
): Promise<Loaded & { notes: readonly Note[] }> {
  const memory = await file.memory(compute, position, plan.neededBytes);
  const { planes, paddingSet } = await unpackPlanes(compute, memory, plan.planes);
  const { width, height } = planes[0] as Image['planes'][0];
  const isMasked = paddingSet && fieldsOf(plan.format).some(({ bits }) => bits > 0);
  const notes = paddingSet ? [note('reading', paddingNote(file.path, plan.format))] : [];
  return {
    width,
    height,
    planes,
    meaning: colourFor(plan.format, coding),
    notes,
    ...(isMasked && { maskedFrame: { position, bytes: plan.neededBytes } }),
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
    throw new UserError('invalid', `${path}: some samples do not fit ${plan.format.name}.`);
  return packed;
}
