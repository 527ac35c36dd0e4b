import type { Siting, YcbcrCoding } from '../../model/colour.ts';
import { checkSize } from '../../model/limits.ts';
import { note } from '../../model/notes.ts';
import { planLayout } from '../../model/raw/layout.ts';
import { findPixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Compute } from '../../runtime/compute.ts';
import { CUT_SHORT, damaged, printable, unsupported } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { readFrame } from '../raw/frame.ts';

export const SITING_TAGS: Record<Siting, string> = { centre: 'jpeg', left: 'mpeg2', 'top-left': 'paldv' };
const MAX_FRAME_HEADER = 1024;

function formatOf(tag: string): { format: string; siting: Siting | undefined } {
  const [, chroma, variant = ''] = /^(mono|4\d\d)(.*)$/.exec(tag) ?? [];
  const siting = (Object.keys(SITING_TAGS) as Siting[]).find((key) => SITING_TAGS[key] === variant);
  const depth = siting || variant === 'alpha' ? '' : variant.replace(/^p/, '').replace(/^8$/, '');
  const name = chroma === 'mono' ? `gray${depth}` : `yuv${variant === 'alpha' ? 'a' : ''}${chroma}p${depth}`;
  const format = findPixelFormat(name)?.name;
  if (!format) throw unsupported(`its colour space C${printable(tag, 20)} is unknown`);
  return { format, siting };
}

/** The length of the FRAME line at a position: undefined if there is none, and Infinity if the file ends inside it. */
async function markerAt(file: InputFile, position: number): Promise<number | undefined> {
  const text = (await file.bytes(position, MAX_FRAME_HEADER)).toString('latin1');
  const line = /^FRAME(?:[ \r][^\n]*)?\n/.exec(text)?.[0];
  if (line) return line.length;
  return position + text.length >= file.size && 'FRAME'.startsWith(text.slice(0, 5)) ? Infinity : undefined;
}

interface Index {
  frames: number;
  leftOver: number;
  startOf(frame: number): number;
}

/** Nearly always every FRAME line is as long as the first, which a look at the wanted frame and the last confirms. */
async function evenIndex(file: InputFile, start: number, bytes: number, frame: number): Promise<Index | undefined> {
  const marker = await markerAt(file, start);
  if (marker === undefined) throw damaged('no FRAME line follows its header');
  const step = marker + bytes;
  const frames = Math.floor((file.size - start) / step);
  if (frames === 0) throw damaged(CUT_SHORT);
  for (const index of [Math.min(frame, frames - 1), frames - 1, frames]) {
    const found = await markerAt(file, start + index * step);
    if (found !== marker && found !== Infinity) return undefined;
  }
  return { frames, leftOver: file.size - start - frames * step, startOf: (index) => start + index * step + marker };
}

let lastWalk: { version: string; index: Index } | undefined;

async function walkedIndex(file: InputFile, start: number, bytes: number): Promise<Index> {
  if (lastWalk?.version === file.version) return lastWalk.index;
  const starts: number[] = [];
  let position = start;
  for (;;) {
    const marker = await markerAt(file, position);
    if (marker === undefined && file.size - position > bytes) throw damaged(`frame ${starts.length} has no FRAME line`);
    if (marker === undefined || position + marker + bytes > file.size) break;
    starts.push(position + marker);
    position += marker + bytes;
  }
  const index = {
    frames: starts.length,
    leftOver: file.size - position,
    startOf: (frame: number) => starts[frame] as number,
  };
  lastWalk = { version: file.version, index };
  return index;
}

export async function read(compute: Compute, file: InputFile, frame: number): Promise<Loaded> {
  const end = file.head.indexOf('\n');
  if (end < 0) throw damaged('its header has no end');
  const words = file.head.toString('latin1', 0, end).trim().split(/ +/).slice(1);
  const tag = (prefix: string): string | undefined =>
    words.findLast((word) => word.startsWith(prefix))?.slice(prefix.length);
  if (!tag('W') || !tag('H')) throw damaged('its header gives no size');
  const size = { width: Number(tag('W')), height: Number(tag('H')) };
  checkSize(file.path, size.width, size.height);
  const { format, siting } = formatOf((tag('C') ?? tag('XYSCSS=') ?? '420').toLowerCase());
  const range = (['full', 'limited'] as const).find((name) => name === tag('XCOLORRANGE=')?.toLowerCase());
  const coding: Partial<YcbcrCoding> = { ...(siting && { siting }), ...(range && { range }) };

  const plan = planLayout({ format, ...size });
  const { frames, leftOver, startOf } =
    (await evenIndex(file, end + 1, plan.frameBytes, frame)) ?? (await walkedIndex(file, end + 1, plan.frameBytes));
  file.checkFrame(frame, frames);
  const loaded = await readFrame(compute, file, plan, startOf(frame), coding);
  // With its FRAME line.
  const position = frame > 0 ? startOf(frame - 1) + plan.frameBytes : end + 1;
  const stated = Object.entries({ 'frame rate': tag('F'), interlace: tag('I'), 'pixel aspect': tag('A') });
  return {
    ...loaded,
    frames,
    extent: { position, bytes: startOf(frame) + plan.frameBytes - position },
    unreadBytes: leftOver,
    tags: {
      'pixel format': format,
      ...Object.fromEntries(stated.flatMap(([key, value]) => (value ? [[key, printable(value, 24)]] : []))),
    },
    notes: [
      ...loaded.notes,
      ...(leftOver ? [note('unread', `${file.path} has ${leftOver} bytes left over after its last whole frame.`)] : []),
    ],
  };
}
