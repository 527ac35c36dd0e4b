// What follows a file's first picture: more of its format, as in MPO, MJPEG and ffmpeg's image2pipe, or data that stays unread.
import { UserError } from '../model/errors.ts';
import { isFault } from '../runtime/faults.ts';
import { type Container, containerOf } from './containers.ts';
import type { InputFile } from './input.ts';
import type { Contents, Picture, Reader, Reading, Unread } from './reader.ts';

/** A line end. After bare samples, any more could be samples too. */
const SLACK_BYTES = 2;
const FILLERS = new Set(Buffer.from('\0\xff\t\n\r ', 'latin1'));

/** Those of one frame are opened again when wanted, so that a long stream takes little memory. */
interface Member {
  start: number;
  frames: number;
  kept?: Contents | undefined;
}

async function afterFiller(file: InputFile, start: number): Promise<number> {
  let at = start;
  for await (const piece of file.pieces([start, file.size])) {
    const index = piece.findIndex((byte) => !FILLERS.has(byte));
    if (index >= 0) return at + index;
    at += piece.length;
  }
  return at;
}

const isFaultOfFile = (error: unknown): boolean =>
  error instanceof UserError || (['damaged', 'unsupported', 'too-large'] as const).some((code) => isFault(error, code));

async function openAt(rest: InputFile, container: Container, reader: Reader): Promise<Contents | undefined> {
  if (containerOf(rest.head.toString('latin1'), container) !== container) return undefined;
  return reader.open(rest).catch((error: unknown) => (isFaultOfFile(error) ? undefined : Promise.reject(error)));
}

function merged(unread: readonly Unread[]): Unread[] {
  const kinds = [...new Map(unread.map((each) => [each.what, each])).values()];
  return kinds.map((kind) => ({
    ...kind,
    spans: unread.flatMap(({ what, spans }) => (what === kind.what ? spans : [])),
  }));
}

/** The contents of the whole file. */
export async function openWhole(file: InputFile, container: Container, reading: Reading): Promise<Contents> {
  const format = await container.reader();
  const reader: Reader = { open: (part) => format.open(part, reading) };
  const first = await reader.open(file);
  if (file.size - first.end <= SLACK_BYTES) return first;

  const members: Member[] = [{ start: 0, frames: first.frames, kept: first }];
  const unread = [...first.unread];
  const nextAt = async (start: number): Promise<{ start: number; contents: Contents } | undefined> => {
    const contents = await openAt(await file.from(start), container, reader);
    // Only whole files have layers, so where there are any, what follows stays unread.
    return contents && !(first.layers ?? contents.layers) ? { start, contents } : undefined;
  };
  let end = first.end;
  for (let index = 0; file.size - end > SLACK_BYTES; index++) {
    const listed = first.following?.[index];
    let next = await nextAt(end);
    if (!next) {
      const filled = await afterFiller(file, end);
      if (filled === file.size && container.mayBePadded) break;
      // A JPEG's own first byte looks like filler.
      const skipped = container.mayBePadded || filled - end <= SLACK_BYTES ? [filled, filled - 1] : [];
      for (const start of [...skipped, listed?.start ?? 0])
        if (start > end && start < file.size) next ??= await nextAt(start);
    }
    if (!next) {
      unread.push({ what: 'left over after its picture', spans: [end, file.size] });
      break;
    }
    const { start, contents } = next;
    end = start + contents.end;
    if (listed?.isThumbnail) continue;
    members.push({ start, frames: contents.frames, kept: contents.frames > 1 ? contents : undefined });
    for (const each of contents.unread) unread.push({ ...each, spans: each.spans.map((at) => start + at) });
  }

  if (members.length === 1) return { ...first, unread: merged(unread), end: file.size };
  const places = members.flatMap((member) => Array.from({ length: member.frames }, (_, frame) => ({ member, frame })));
  return {
    frames: places.length,
    unread: merged(unread),
    end: file.size,
    async picture(index): Promise<Picture> {
      const { member, frame } = places[index] as (typeof places)[0];
      return (member.kept ?? (await reader.open(await file.from(member.start)))).picture(frame);
    },
    close() {
      for (const { kept } of members) kept?.close?.();
    },
  };
}
