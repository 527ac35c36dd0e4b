import type { Siting, YcbcrCoding } from '../../model/colour.ts';
import type { ClipFacts } from '../../model/image.ts';
import { checkSize } from '../../model/limits.ts';
import { planLayout } from '../../model/raw/layout.ts';
import { findPixelFormat } from '../../model/raw/pixel-formats.ts';
import { CUT_SHORT, damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { AFTER_LAST_FRAME, framePicture } from '../raw/frame.ts';
import type { Contents, Picture } from '../reader.ts';

export const SITING_TAGS: Record<Siting, string> = { centre: 'jpeg', left: 'mpeg2', 'top-left': 'paldv' };
const FIELDS: Partial<Record<string, ClipFacts['fields']>> = { t: 'top-first', b: 'bottom-first' };
const MAX_FRAME_HEADER = 1024;

function formatOf(tag: string): { format: string; siting: Siting | undefined } {
  const [, chroma, variant = ''] = /^(mono|4\d\d)(.*)$/.exec(tag) ?? [];
  const siting = (Object.keys(SITING_TAGS) as Siting[]).find((key) => SITING_TAGS[key] === variant);
  const depth = siting || variant === 'alpha' ? '' : variant.replace(/^p/, '').replace(/^8$/, '');
  const name = chroma === 'mono' ? `gray${depth}` : `yuv${variant === 'alpha' ? 'a' : ''}${chroma}p${depth}`;
  const format = findPixelFormat(name)?.name;
  if (!format) throw unsupported(`its colour space C${printable(tag, 20)} is unknown`);
  // The format defines these two as co-sited.
  return { format, siting: chroma === '422' || chroma === '411' ? (siting ?? 'left') : siting };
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
  /** Where a frame's FRAME line starts, or for `frames` where the last one ends. */
  startOf(frame: number): number;
}

/** Nearly always every FRAME line is as long as the first, which a look at the last frame and past it confirms. */
async function evenIndex(file: InputFile, start: number, bytes: number): Promise<Index | undefined> {
  const marker = await markerAt(file, start);
  if (marker === undefined) throw damaged('no FRAME line follows its header');
  const step = marker + bytes;
  const frames = Math.floor((file.size - start) / step);
  if (frames === 0) throw damaged(CUT_SHORT);
  for (const index of [frames - 1, frames]) {
    const found = await markerAt(file, start + index * step);
    if (found !== marker && found !== Infinity) return undefined;
  }
  return { frames, startOf: (index) => start + index * step };
}

async function walkedIndex(file: InputFile, start: number, bytes: number): Promise<Index> {
  const starts = [start];
  for (let position = start; ; starts.push(position)) {
    const marker = await markerAt(file, position);
    if (marker === undefined && file.size - position > bytes)
      throw damaged(`frame ${starts.length - 1} has no FRAME line`);
    if (marker === undefined || position + marker + bytes > file.size) break;
    position += marker + bytes;
  }
  return { frames: starts.length - 1, startOf: (frame) => starts[frame] as number };
}

export async function open(file: InputFile): Promise<Contents> {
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
  const { frameBytes } = plan;
  const index = (await evenIndex(file, end + 1, frameBytes)) ?? (await walkedIndex(file, end + 1, frameBytes));
  const stated = Object.entries({ 'frame rate': tag('F'), interlace: tag('I'), 'pixel aspect': tag('A') });
  const tags = {
    'pixel format': format,
    ...Object.fromEntries(stated.flatMap(([key, value]) => (value ? [[key, printable(value, 24)]] : []))),
  };
  const [shown, seconds] = (tag('F') ?? '').split(':').map(Number);
  const clip: ClipFacts = { rate: shown && seconds ? [shown, seconds] : undefined, fields: FIELDS[tag('I') ?? ''] };
  let walked: Promise<Index> | undefined;

  async function picture(frame: number): Promise<Picture> {
    // Lines of different lengths may add up as if they were even.
    const expected = index.startOf(frame + 1) - index.startOf(frame) - frameBytes;
    if ((await markerAt(file, index.startOf(frame))) !== expected) walked ??= walkedIndex(file, end + 1, frameBytes);
    const { frames, startOf } = (await walked) ?? index;
    if (frames !== index.frames) throw damaged(`frame ${frame} has no FRAME line`);
    const [position, next] = [startOf(frame), startOf(frame + 1)];
    return {
      ...framePicture(file, plan, next - frameBytes, 'file', coding),
      facts: { tags, clip, extent: { position, bytes: next - position } },
    };
  }

  const spans = [index.startOf(index.frames), file.size];
  return { frames: index.frames, picture, unread: [{ what: AFTER_LAST_FRAME, spans }], end: file.size };
}
