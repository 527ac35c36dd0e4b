import { UserError } from '../../model/errors.ts';
import type { Point } from '../../model/geometry.ts';
import { note } from '../../model/notes.ts';
import type { StoredSample } from '../../model/queries.ts';
import { byteOf, bytesPerWord } from '../../model/raw/fields.ts';
import { countFrames, formatRaw, parseRaw, planLayout, settleStep } from '../../model/raw/layout.ts';
import type { Compute } from '../../runtime/compute.ts';
import { type InputFile, type Loaded, withFile } from '../input.ts';
import { readFrame } from './frame.ts';

/** With no `raw`, the layout comes from the file's name. */
export async function readRaw(
  compute: Compute,
  file: InputFile,
  frame: number,
  raw: string | undefined,
): Promise<Loaded> {
  const found =
    raw === undefined ? await (await import('./find.ts')).layoutFromName(file) : { layout: parseRaw(raw), notes: [] };
  const layout = settleStep(found.layout, file.size);
  const plan = planLayout(layout);
  const { frames, leftOver } = countFrames(plan, file.size);
  const text = formatRaw(layout);
  if (frames < 1) {
    throw new UserError(
      'invalid',
      `${file.path} has ${file.size} bytes, but one frame of ${text} needs ${plan.start + plan.neededBytes}.`,
    );
  }
  file.checkFrame(frame, frames);
  const loaded = await readFrame(compute, file, plan, plan.start + frame * plan.frameBytes);
  const uneven = leftOver
    ? [
        `${file.path} does not divide into frames of ${text}: ${leftOver} bytes are left over after ${frames} of ${plan.frameBytes} bytes.`,
      ]
    : [];
  return {
    ...loaded,
    frames,
    unreadBytes: leftOver,
    raw: text,
    extent: { position: plan.start + frame * plan.frameBytes, bytes: plan.frameBytes },
    notes: [
      ...found.notes.map((text) => note('assumed', text)),
      ...uneven.map((text) => note('unread', text)),
      ...loaded.notes,
    ],
  };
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
