// Encoded video, which the user's ffmpeg decodes. video/ has the index, the decoder and the cache.
import { LRUCache } from 'lru-cache';
import type { ClipFacts, ClipFrames } from '../../model/image.ts';
import { note } from '../../model/notes.ts';
import { findPixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Urgency } from '../../runtime/scheduler.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { Input } from '../ffmpeg-process.ts';
import type { InputFile } from '../input.ts';
import { layered } from '../layers.ts';
import { bytesToUnpack, unpackedPlane, unpackPlanes } from '../packing.ts';
import { channelsOf } from '../raw/frame.ts';
import type { Contents, Layer, Picture, Reader } from '../reader.ts';
import type { Frame } from '../video/decoder.ts';
import { type FrameList, listFrames, secondsOf } from '../video/frame-list.ts';
import { coloursOf, orientationOf } from '../video/meaning.ts';
import { Player } from '../video/player.ts';
import { tsStride } from '../video/signatures.ts';
import { alphaDecoderOf, type Packet, rateOf, type Stream, survey } from '../video/survey.ts';
import { type Damage, damageFrom, Track } from '../video/track.ts';
import { boxesOfFile } from './boxes.ts';

/** Someone who looks at a frame for a while should find the decoder where it was. */
const IDLE_SECONDS = 60;
const FIELDS: Partial<Record<string, ClipFacts['fields']>> = { T: 'top-first', B: 'bottom-first' };
const TYPES = ['I', 'P', 'B'] as const;

interface Indexed {
  stream: Stream;
  list: FrameList;
  /** What the container shows. The decoder finds more. */
  damage: Damage[];
  /** The span of the packets before the first key frame. */
  leadIn: number[];
}

/** By a file's version, so that opening it again does not read all of it again. */
const indexes = new LRUCache<string, Indexed[]>({
  maxSize: 2_000_000,
  sizeCalculation: (streams) => streams.reduce((sum, { list }) => sum + list.count, 100),
});

function brokenPackets(input: Input, packets: readonly Packet[], list: FrameList, stream: Stream): Damage[] {
  // Where transport streams were joined, their counters jump, though nothing is lost.
  const isJoin = (index: number): boolean =>
    input.demuxer === 'mpegts' && packets.slice(index + 1, index + 3).some(({ isKey }) => isKey);
  return packets.flatMap(({ isBroken, pts = 0 }, index) => {
    if (!isBroken || isJoin(index)) return [];
    const frame = list.pts ? list.pts.findLastIndex((each) => each <= pts) : Math.min(index, list.count - 1);
    return damageFrom(Math.max(frame, 0), 'part of a packet is missing', list, stream);
  });
}

async function indexOf(file: InputFile, input: Input): Promise<Indexed[]> {
  const { streams, fault } = await survey(input);
  const stride = input.demuxer === 'mpegts' ? tsStride(file.head.toString('latin1')) : undefined;
  const cut = fault ?? (stride && file.size % stride > 0 ? 'the file ends inside a packet' : undefined);
  const indexed: Indexed[] = [];
  for (const { stream, packets } of streams.filter((each) => each.packets.length > 0)) {
    const list = await listFrames(file, input, stream, packets);
    if (list.count === 0) throw damaged(`no frame of its ${stream.codec_name ?? 'video'} stream can be decoded`);
    const damage = brokenPackets(input, packets, list, stream);
    // The last frame stands for those that are lost, so that nothing which reads them all can pass.
    if (cut) damage.push({ from: list.count - 1, to: list.count, cause: cut.replace(/\.$/, '') });
    const [first, key] = [packets[0] as Packet, packets.find(({ isKey }) => isKey)];
    indexed.push({ stream, list, damage, leadIn: key && !first.isKey ? [first.position, key.position] : [] });
  }
  if (indexed.length === 0) throw unsupported('it holds no video');
  return indexed;
}

function timeOf({ stream, list: { pts } }: Indexed, frame: number): number {
  if (pts) return secondsOf(stream, (pts[frame] as number) - (pts[0] as number));
  const [frames, seconds] = rateOf(stream) ?? [1, 0];
  return (frame * seconds) / frames;
}

function describe(indexed: Indexed, path: string, number: number, frame: Frame): Omit<Picture, 'decode'> {
  const { stream, damage } = indexed;
  const { header, plan } = frame;
  const { meaning, colourTags, notes } = coloursOf(frame, stream, path);
  const [rate, fields, type] = [rateOf(stream), FIELDS[header.fields], TYPES.find((each) => each === header.type)];
  const tags = {
    codec: printable([stream.codec_name, stream.profile].filter(Boolean).join(', '), 60),
    'pixel format': header.format,
    ...(rate && { 'frame rate': rate.join(':') }),
    ...(stream.sample_aspect_ratio && { 'pixel aspect': stream.sample_aspect_ratio }),
  };
  const clip = { rate, fields, type, time: timeOf(indexed, number), isKey: header.isKey };
  const broken = damage
    .slice(0, 1)
    .map(({ from, cause }) => note('reading', `${path} is cut or damaged at about frame ${from}: ${cause}.`, { path }));
  return {
    ...{ width: header.width, height: header.height, planes: plan.planes.map(unpackedPlane), meaning },
    facts: { orientation: orientationOf(stream), colourTags, tags, clip },
    notes: [...broken, ...notes],
    workingBytes: bytesToUnpack(plan.planes, plan.frameBytes),
  };
}

function layerFor(indexed: Indexed, player: Player, path: string, name: string): Layer {
  const { width = 0, height = 0, pix_fmt = '' } = indexed.stream;
  const format = findPixelFormat(alphaDecoderOf(indexed.stream) ? pix_fmt.replace(/^yuv(?=4)/, 'yuva') : pix_fmt);
  const picture = (number: number, urgency: Urgency = {}): Promise<Picture> =>
    player.use(number, urgency, (frame) => ({
      ...describe(indexed, path, number, frame),
      async decode(compute) {
        const memory = await player.use(number, compute.context, (held) => compute.own(held.memory));
        return unpackPlanes(compute, memory, frame.plan.planes);
      },
    }));
  return { name, width, height, channels: format ? channelsOf(format) : [], frames: indexed.list.count, picture };
}

function framesOf(indexed: Indexed): ClipFrames {
  const { count, keys, bytes } = indexed.list;
  return { times: Array.from({ length: count }, (_, frame) => timeOf(indexed, frame)), keys, bytes };
}

/** Where MP4 files were joined byte for byte, ffmpeg plays only the first. */
async function joinedSpan(file: InputFile): Promise<number[]> {
  const end = (await boxesOfFile(file, [])).at(-1)?.end ?? file.size;
  return (await file.bytes(end, 8)).toString('latin1', 4) === 'ftyp' ? [end, file.size] : [];
}

async function open(file: InputFile, demuxer: string): Promise<Contents> {
  const { path, version, size } = file;
  const input = { path, demuxer, input: file.part().descriptor };
  const streams = indexes.get(`${version} ${path}`) ?? (await indexOf(file, input));
  indexes.set(`${version} ${path}`, streams);
  const players = streams.map(
    ({ stream, list, damage, leadIn }) => new Player(new Track(input, stream, list, [...damage], leadIn.length > 0)),
  );
  const layers = streams.map((each, index) => layerFor(each, players[index] as Player, path, `video${index}`));
  const { layers: _, ...alone } = layered(layers, size);
  const named = (layer: string | undefined): number =>
    Math.max(
      0,
      layers.findIndex(({ name }) => name === layer),
    );
  return {
    ...alone,
    ...(layers.length > 1 && { layers }),
    unread: [
      { what: 'of video before its first key frame', spans: streams.flatMap(({ leadIn }) => leadIn) },
      { what: 'in a second clip that is joined to the first', spans: demuxer === 'mov' ? await joinedSpan(file) : [] },
    ],
    idleSeconds: IDLE_SECONDS,
    listFrames: (layer) => framesOf(streams[named(layer)] as Indexed),
    close: async () => void (await Promise.all(players.map((player) => player.close()))),
  };
}

/** `demuxer` is ffmpeg's name for the container. */
export const readerFor = (demuxer: string): Reader => ({ open: (file) => open(file, demuxer) });
