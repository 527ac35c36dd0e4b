import { UserError } from '../../model/errors.ts';
import type { Point } from '../../model/geometry.ts';
import { note } from '../../model/notes.ts';
import type { StoredSample } from '../../model/queries.ts';
import { byteOf, bytesPerWord } from '../../model/raw/fields.ts';
import { countFrames, formatRaw, parseRaw, planLayout, settleStep } from '../../model/raw/layout.ts';
import { type InputFile, withFile } from '../input.ts';
import type { Contents, Picture } from '../reader.ts';
import { AFTER_LAST_FRAME, framePicture } from './frame.ts';
import { hintsAt } from './named.ts';

/** With no `raw`, the layout comes from the file's name. */
export async function openRaw(file: InputFile, raw: string | undefined): Promise<Contents> {
  const { path, size } = file;
  const hints = hintsAt(path);
  const found =
    raw === undefined
      ? await (await import('./find.ts')).layoutFromName(file, hints)
      : { layout: parseRaw(raw), notes: [] };
  const layout = settleStep(found.layout, size);
  const plan = planLayout(layout);
  const { frames, leftOver } = countFrames(plan, size);
  const text = formatRaw(layout);
  if (frames < 1) {
    const sentence = `${path} has ${size} bytes, but one frame of ${text} needs ${plan.start + plan.neededBytes}.`;
    throw new UserError('invalid', sentence);
  }
  const picture = (frame: number): Picture => {
    const position = plan.start + frame * plan.frameBytes;
    return {
      ...framePicture(file, plan, position, raw === undefined ? 'name' : 'user', hints.coding, 'name'),
      facts: { raw: text, extent: { position, bytes: plan.frameBytes } },
      notes: found.notes.map((each) => note('assumed', each, { path })),
    };
  };
  const uneven = `${path} does not divide into frames of ${text}: ${leftOver} bytes are left over after ${frames} of ${plan.frameBytes} bytes.`;
  const rest = { what: AFTER_LAST_FRAME, spans: [size - leftOver, size], note: note('unread', uneven, { path }) };
  return { frames, picture, unread: [rest], end: size };
}

export async function locateRawSample(
  { path, raw, frame }: { path: string; raw: string; frame: number },
  channel: string,
  at: Point,
): Promise<StoredSample | undefined> {
  const plan = planLayout(parseRaw(raw));
  const plane = plan.planes.find(({ fields }) => fields.some((field) => field.channel === channel));
  const field = plane?.fields.find((candidate) => candidate.channel === channel);
  if (!plane || !field) return undefined;
  const byteOffset = plan.start + frame * plan.frameBytes + byteOf(plane, field, at);
  if (!field.bits && !field.padding) return { byteOffset };
  const size = bytesPerWord(field.word);
  // The file may have gone, while its last good picture is still shown.
  const bytes = await withFile(path, (file) => file.bytes(byteOffset, size)).catch(() => undefined);
  if (bytes?.length !== size) return { byteOffset };
  return { byteOffset, word: field.bigEndian ? bytes.readUIntBE(0, size) : bytes.readUIntLE(0, size) };
}
