// What ffprobe tells of a file's video streams and their packets, without decoding them.
import { damaged, printable } from '../faults.ts';
import { type Input, probe } from '../ffmpeg-process.ts';

/** By ffprobe's names. */
export interface Stream {
  index: number;
  /** In a transport stream, its PID, as in `0x100`. */
  id?: string;
  codec_name?: string;
  profile?: string;
  width?: number;
  height?: number;
  pix_fmt?: string;
  has_b_frames?: number;
  field_order?: string;
  sample_aspect_ratio?: string;
  color_range?: string;
  color_space?: string;
  color_transfer?: string;
  color_primaries?: string;
  chroma_location?: string;
  time_base?: string;
  r_frame_rate?: string;
  avg_frame_rate?: string;
  tags?: Record<string, string>;
  side_data_list?: { side_data_type?: string; displaymatrix?: string }[];
}

export interface Packet {
  pts: number | undefined;
  dts: number | undefined;
  position: number;
  bytes: number;
  isKey: boolean;
  /** An edit list hides it. */
  isHidden: boolean;
  /** The container lacks some of its bytes. */
  isBroken: boolean;
}

export interface Survey {
  /** Cover art is left out. */
  streams: { stream: Stream; packets: Packet[] }[];
  /** The container's complaint, if it is cut short or has lost its way. */
  fault: string | undefined;
}

interface Answer {
  streams?: Stream[];
  packets?: { stream_index: number; pts?: number; dts?: number; pos?: string; size: string; flags: string }[];
}

/** Other errors of a container are about such things as chapters. */
const LOST_DATA = /partial file|ended prematurely|first byte of an EBML|exceeds containing|Read error|Truncat/i;

export async function survey(input: Input): Promise<Survey> {
  const broken = new Set<string>();
  let fault: string | undefined;
  const entries = ['-show_streams', '-show_entries', 'packet=stream_index,pts,dts,pos,size,flags'];
  const { streams = [], packets = [] } = await probe<Answer>(input, ['-select_streams', 'V', ...entries], (line) => {
    const [, stream, dts] = /Packet corrupt \(stream = (\d+), dts = (-?\w+)/.exec(line) ?? [];
    if (stream) broken.add(`${stream} ${dts}`);
    else if (LOST_DATA.test(line)) fault ??= printable(line.replace(/^(\[.*?\] )*/, ''));
  });
  if (packets.length === 0 && fault) throw damaged(`it ends before its first frame (${fault})`);
  return {
    fault,
    streams: streams.map((stream) => ({
      stream,
      packets: packets
        .filter((packet) => packet.stream_index === stream.index)
        .map(({ pts, dts, pos, size, flags }) => ({
          ...{ pts, dts, position: Number(pos ?? -1), bytes: Number(size) },
          isKey: flags.includes('K'),
          isHidden: flags.includes('D'),
          isBroken: broken.has(`${stream.index} ${dts ?? 'NOPTS'}`),
        })),
    })),
  };
}

interface DecodedFrame {
  pts?: number;
  key_frame: number;
  pix_fmt: string;
}

/** This one does decode them all, as roughly as it may. */
export async function surveyFrames(input: Input, { index }: Stream): Promise<DecodedFrame[]> {
  const { frames = [] } = await probe<{ frames?: DecodedFrame[] }>(input, [
    ...['-threads', '0', '-skip_loop_filter', 'all', '-select_streams', String(index)],
    ...['-show_entries', 'frame=pts,key_frame,pix_fmt'],
  ]);
  return frames;
}

const ALPHA_DECODERS: Partial<Record<string, string>> = { vp8: 'libvpx', vp9: 'libvpx-vp9' };

/** WebM keeps alpha beside each packet, where ffmpeg's usual decoders do not look for it. */
export function alphaDecoderOf({ codec_name = '', tags = {} }: Stream): string | undefined {
  const hasAlpha = Object.entries(tags).some(([key, value]) => /^alpha_mode$/i.test(key) && value === '1');
  return hasAlpha ? ALPHA_DECODERS[codec_name] : undefined;
}

/** Of a text such as `30000/1001`, unless a part is zero. */
export function ratioOf(text = ''): [number, number] | undefined {
  const [top, bottom] = text.split('/').map(Number);
  return top && bottom ? [top, bottom] : undefined;
}

/** The nominal rate where the frames keep to it, and else their mean rate. */
export function rateOf(stream: Stream): [number, number] | undefined {
  const [nominal, mean] = [ratioOf(stream.r_frame_rate), ratioOf(stream.avg_frame_rate)];
  const agree = nominal && mean && Math.abs((nominal[0] * mean[1]) / (nominal[1] * mean[0]) - 1) < 0.01;
  return agree ? nominal : (mean ?? nominal);
}
