// One run of ffmpeg, which gives a track's frames in order from any one on.
import type { Size } from '../../model/geometry.ts';
import { checkSize } from '../../model/limits.ts';
import { type Plan, planLayout } from '../../model/raw/layout.ts';
import { findPixelFormat } from '../../model/raw/pixel-formats.ts';
import type { Memory } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { damaged, unsupported } from '../faults.ts';
import { Ffmpeg } from '../ffmpeg.ts';
import { type Entry, START } from './frame-list.ts';
import { alphaDecoderOf } from './survey.ts';
import { isHarmless, type Track } from './track.ts';

/** What ffmpeg's filter `showinfo` says of a frame, in its words. */
export interface Header extends Size {
  pts: number;
  format: string;
  /** T or B for the field that comes first, and P for none. */
  fields: string;
  isKey: boolean;
  type: string;
  colours: Partial<Record<string, string>>;
  followsComplaint: boolean;
}

export interface Frame {
  header: Header;
  plan: Plan;
  memory: Memory;
}

const HEADER = /n: *\d+ pts: *(\S+) .*fmt:(\w+) .*s:(\d+)x(\d+) i:(\w) iskey:(\d) type:(\S)/;
/** Lines of different threads can run into each other, and then lose their level. */
const COMPLAINT = /error|fatal|concealing|corrupt decoded/i;
/** After this, `showinfo` goes on naming the first frame's pixel format. */
const CHANGE = /filter context - .*?fmt: (\d+).*incoming frame - .*?fmt: (\d+)/;
/** Where a container seeks by the time of decoding, ffmpeg aims this much earlier in a stream with B-frames. */
const SEEK_BIAS_SECONDS = 3 / 23;

function seekTo({ input, stream }: Track, { position, seconds }: Entry): string[] {
  if (position !== undefined) return ['-skip_initial_bytes', String(position)];
  if (seconds === undefined) return [];
  const bias = input.demuxer !== 'mov' && stream.has_b_frames ? SEEK_BIAS_SECONDS : 0;
  return ['-noaccurate_seek', '-seek_timestamp', '1', '-ss', (seconds + bias + 1e-6).toFixed(6)];
}

/** A decoder's codes never overflow, so its planes can be used as they are. */
function planOf({ format, width, height }: Header, path: string): Plan {
  checkSize(path, width, height);
  if (!findPixelFormat(format)) throw unsupported(`its pixel format ${format} is unknown`);
  const plan = planLayout({ format, width, height });
  const planes = plan.planes.map((plane) => ({
    ...plane,
    fields: plane.fields.map((field) => (field.bits ? field : { ...field, padding: 0 })),
  }));
  return { ...plan, planes };
}

export class Decoder {
  private readonly ffmpeg: Ffmpeg;
  private readonly entry: Entry;
  private readonly pts: Track['pts'];
  private readonly headers: Header[] = [];
  private partial: Header | undefined;
  private previous: Pick<Frame, 'header' | 'plan'> | undefined;
  private hasComplained = false;
  private hasChangedFormat = false;
  private hasEnded = false;
  private wake = (): void => {};

  /** The caller stops it. `next` is the frame that `read` gives. */
  constructor(
    private readonly track: Track,
    public next: number,
  ) {
    this.entry = track.entryFor(next);
    this.pts = track.pts;
    const wanted = this.pts && next > 0 ? `pts,${this.pts[next]}` : `n,${next - this.entry.frame}`;
    const isCropped = track.stream.side_data_list?.some((data) => data.side_data_type === 'Frame Cropping');
    const alphaDecoder = alphaDecoderOf(track.stream);
    this.ffmpeg = new Ffmpeg({
      ...track.input,
      stream: track.specifier,
      // Rebuilding the filters for a new size would convert the frames to the old pixel format.
      before: [
        ...['-copyts', '-reinit_filter', '0', ...(isCropped ? ['-apply_cropping', 'codec'] : [])],
        ...(alphaDecoder ? [`-c:${track.specifier}`, alphaDecoder] : []),
        ...seekTo(track, this.entry),
      ],
      after: ['-map_metadata', '-1', '-vf', `select='gte(${wanted})',showinfo=checksum=0,setpts=N/TB`],
      onLog: (line) => this.take(line),
    });
    void this.ffmpeg.ended.then(() => {
      this.hasEnded = true;
      this.wake();
    });
  }

  stop(): Promise<void> {
    return this.ffmpeg.stop();
  }

  /** Gives nothing if it has lost its place, and the track now knows a surer way. After that or a fault, it is spent. */
  async read(compute: Compute): Promise<Frame | undefined> {
    const { track, next } = this;
    const header = await this.header();
    if (header ? header.followsComplaint : this.hasComplained) await track.inspect(next);
    track.checkSound(next);
    if (!header || (this.pts && header.pts !== this.pts[next])) {
      const fault = header ? undefined : await this.ffmpeg.ended;
      if ((!fault || this.entry !== START) && (track.distrust(this.entry) || this.pts)) return undefined;
      throw fault ?? damaged(`it lists ${track.list.count} frames, but frame ${next} cannot be decoded`);
    }
    if (this.hasChangedFormat) header.format = (await track.pixelFormats())[next] ?? header.format;
    const plan = this.planFor(header);
    const memory = await this.ffmpeg.read(compute, plan.frameBytes);
    if (next === track.list.count - 1 && (await this.header()))
      throw damaged(`it lists ${track.list.count} frames, but decodes to more`);
    return { header, plan, memory };
  }

  private planFor(header: Header): Plan {
    const old = this.previous;
    const isAlike = old && (['format', 'width', 'height'] as const).every((key) => old.header[key] === header[key]);
    this.previous = { header, plan: isAlike ? old.plan : planOf(header, this.track.input.path) };
    return this.previous.plan;
  }

  private async header(): Promise<Header | undefined> {
    while (this.headers.length === 0 && !this.hasEnded) await new Promise<void>((wake) => (this.wake = wake));
    return this.headers.shift();
  }

  private take(line: string): void {
    if (COMPLAINT.test(line) && !isHarmless(line)) this.hasComplained = true;
    const [, oldFormat, newFormat] = CHANGE.exec(line) ?? [];
    this.hasChangedFormat ||= oldFormat !== newFormat;
    const [, pts, format, width, height, fields = '', key, type = ''] = HEADER.exec(line) ?? [];
    if (format) {
      const size = { width: Number(width), height: Number(height) };
      const followsComplaint = this.hasComplained;
      this.partial = {
        ...size,
        pts: Number(pts),
        format,
        fields,
        isKey: key === '1',
        type,
        colours: {},
        followsComplaint,
      };
      this.hasComplained = false;
    }
    if (!this.partial) return;
    for (const [, name = '', value] of line.matchAll(/color_(\w+):([\w-]+)/g)) this.partial.colours[name] = value;
    // It is the last thing that is said of a frame.
    if (this.partial.colours.trc === undefined) return;
    this.headers.push(this.partial);
    this.partial = undefined;
    this.wake();
  }
}
