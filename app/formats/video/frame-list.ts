// A stream's frames in the order that a full decode gives them, and the places at which decoding can start.
import type { Input } from '../ffmpeg-process.ts';
import type { InputFile } from '../input.ts';
import { SKIPPED_AFTER_KEY } from './bare.ts';
import { type Packet, ratioOf, type Stream, surveyFrames } from './survey.ts';

/** The stream's own start has neither a position nor a time. */
export interface Entry {
  /** The first that decoding from here gives. */
  frame: number;
  position?: number;
  seconds?: number;
}

export interface FrameList {
  count: number;
  /** Each frame's timestamp, where they rise and so tell the frames apart. Other frames are counted from an entry. */
  pts: readonly number[] | undefined;
  /** In order. The first is the start. */
  entries: readonly Entry[];
  keys: readonly number[];
  /** Of each frame's packet, where that is known. */
  bytes: readonly number[] | undefined;
  /** How many more packets there are than frames. */
  surplus: number;
}

export const START: Entry = { frame: 0 };

/** Each of their packets is one frame, as is each of a stream that has only key frames. */
const PLAIN_CODECS = ['h264', 'hevc', 'av1', 'vp9', 'ffv1'];

const rises = (values: readonly (number | undefined)[]): values is readonly number[] =>
  values.every((value, index) => value !== undefined && (index === 0 || value > (values[index - 1] as number)));

export function secondsOf(stream: Stream, ticks: number): number {
  const [top, bottom] = ratioOf(stream.time_base) ?? [0, 1];
  return (ticks * top) / bottom;
}

function timedList(input: Input, stream: Stream, packets: readonly Packet[], pts: readonly number[]): FrameList {
  const byTime = new Map(packets.map((packet) => [packet.pts, packet]));
  const own = pts.map((each) => byTime.get(each));
  const keys = own.flatMap((packet, frame) => (packet?.isKey ? frame : []));
  // A transport stream has no index, so seeking by time lands between key frames.
  const entryAt = (frame: number): Entry =>
    input.demuxer === 'mpegts'
      ? { frame, position: (own[frame] as Packet).position }
      : { frame, seconds: secondsOf(stream, pts[frame] as number) };
  const entries = keys.map(entryAt).filter(({ frame, position = 0 }) => frame > 0 && position >= 0);
  const bytes = own.map((packet) => packet?.bytes ?? 0);
  return { count: pts.length, pts, entries: [START, ...entries], keys, bytes, surplus: packets.length - pts.length };
}

/** Undefined unless the timestamps are those of display, and every packet that is not hidden can be decoded. */
function fromTimestamps(input: Input, stream: Stream, packets: readonly Packet[]): FrameList | undefined {
  const shown = packets.filter(({ isHidden }) => !isHidden).map(({ pts }) => pts);
  const sorted = shown.toSorted((a = 0, b = 0) => a - b);
  if (!rises(sorted) || (sorted[0] as number) < (packets[0]?.pts ?? Infinity)) return undefined;
  if (!rises(packets.flatMap(({ dts }) => dts ?? []))) return undefined;
  return timedList(input, stream, packets, sorted);
}

async function fromUnits(file: InputFile, demuxer: string, packets: readonly Packet[]): Promise<FrameList | undefined> {
  const entries: Entry[] = [];
  for (const [index, { isKey, position }] of packets.entries()) {
    const skipped = isKey ? await SKIPPED_AFTER_KEY[demuxer]?.(file, packets, index) : undefined;
    if (index === 0 && skipped !== 0) return undefined;
    if (skipped !== undefined) entries.push(index === 0 ? START : { frame: index + skipped, position });
  }
  const keys = entries.map(({ frame }) => frame);
  return { count: packets.length, pts: undefined, entries, keys, bytes: undefined, surplus: 0 };
}

async function fromDecoding(input: Input, stream: Stream, packets: readonly Packet[]): Promise<FrameList> {
  const frames = await surveyFrames(input, stream);
  const pts = frames.map((frame) => frame.pts);
  if (rises(pts) && !SKIPPED_AFTER_KEY[input.demuxer]) return timedList(input, stream, packets, pts);
  const keys = frames.flatMap((frame, index) => (frame.key_frame ? index : []));
  const count = frames.length;
  return { count, pts: undefined, entries: [START], keys, bytes: undefined, surplus: packets.length - count };
}

/** From the packets where they are sure to tell, and else from a decode of the whole stream. */
export async function listFrames(
  file: InputFile,
  input: Input,
  stream: Stream,
  packets: readonly Packet[],
): Promise<FrameList> {
  const { codec_name: codec = '', field_order: fields = 'progressive' } = stream;
  const isBare = SKIPPED_AFTER_KEY[input.demuxer] !== undefined;
  const mayHaveFieldPackets = codec === 'h264' && fields !== 'progressive' && (isBare || input.demuxer === 'mpegts');
  const isPlain = PLAIN_CODECS.includes(codec) || packets.every(({ isKey }) => isKey);
  const quick =
    isPlain && !mayHaveFieldPackets && packets[0]?.isKey
      ? await (isBare ? fromUnits(file, input.demuxer, packets) : fromTimestamps(input, stream, packets))
      : undefined;
  return quick ?? fromDecoding(input, stream, packets);
}
