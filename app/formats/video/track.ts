// One video stream of an open file: where its frames are, and which of them are damaged.
import { damaged, printable } from '../faults.ts';
import { type Input, probe } from '../ffmpeg-process.ts';
import { type Entry, type FrameList, START, secondsOf } from './frame-list.ts';
import { type Stream, surveyFrames } from './survey.ts';

export interface Damage {
  from: number;
  /** The first frame that is sound again. */
  to: number;
  cause: string;
}

interface Inspected {
  pts?: number;
  logs?: { level: number; category: number; message: string }[];
}

/** With all its threads and queues, ffmpeg complains at most this many frames before it gives the frame at fault. */
const COMPLAINT_LEAD = 64;
/** A packet is decoded at most this many frames before it is shown. */
const MOST_REORDERING = 16;
const LOG = { error: 16, info: 32, decoder: 6 };

/** Decoders call these errors, though they harm no sample. */
export const isHarmless = (message: string): boolean => /\bSEI\b|mmco: unref/.test(message);

/** Damage that is first seen at a frame lasts until a key frame that cannot be the packet at fault. */
export function damageFrom(frame: number, cause: string, { keys, count }: FrameList, stream: Stream): Damage {
  const reach = frame + (stream.has_b_frames ? MOST_REORDERING : 0);
  return { from: frame, to: keys.find((key) => key > reach) ?? count, cause };
}

export class Track {
  /** These two shrink where decoding proves them wrong. */
  pts: FrameList['pts'];
  private entries: readonly Entry[];
  private failedEntries = 0;
  private formats: Promise<string[]> | undefined;
  private readonly inspections: { from: number; to: number; done: Promise<void> }[] = [];

  constructor(
    readonly input: Input,
    readonly stream: Stream,
    readonly list: FrameList,
    private readonly damage: Damage[],
    /** It starts with packets that cannot be decoded. */
    private readonly hasLeadIn: boolean,
  ) {
    this.pts = list.pts;
    this.entries = list.entries;
  }

  entryFor(frame: number): Entry {
    return this.entries.findLast((entry) => entry.frame <= frame) ?? START;
  }

  /** In ffmpeg's terms. Where reading starts in mid-file, streams are numbered as they turn up. */
  get specifier(): string {
    const { id, index } = this.stream;
    return this.input.demuxer === 'mpegts' ? `i:${Number(id)}` : String(index);
  }

  /** Decoding from this entry did not give the frames that it should. False if there is nothing left to try. */
  distrust(entry: Entry): boolean {
    if (entry === START) {
      const wasTimed = this.pts !== undefined;
      this.pts = undefined;
      this.entries = [START];
      return wasTimed;
    }
    // Its neighbours are likely to fail alike, so ever more of them go.
    const last = this.entries.indexOf(entry);
    const first = Math.max(1, last + 1 - 2 ** this.failedEntries++);
    this.entries = this.entries.filter((_, index) => index < first || index > last);
    return true;
  }

  /** Each frame's. It takes a decode of the whole stream, so it is for the rare one in which they differ. */
  pixelFormats(): Promise<string[]> {
    this.formats ??= surveyFrames(this.input, this.stream).then((frames) => frames.map((frame) => frame.pix_fmt));
    return this.formats;
  }

  /** As far as is known yet. */
  isSound(first: number, last: number): boolean {
    return this.damage.every(({ from, to }) => last < from || first >= to);
  }

  checkSound(frame: number): void {
    const found = this.damage.find(({ from, to }) => from <= frame && frame < to);
    if (found) throw damaged(`its picture is broken from about frame ${found.from} (${found.cause})`);
  }

  /** Finds out whether a complaint that came just before this frame means damage, and where. */
  inspect(frame: number): Promise<void> {
    const to = frame + COMPLAINT_LEAD;
    const known = this.inspections.find((each) => each.from <= frame && to <= each.to);
    if (known) return known.done;
    // A key frame's own damage shows at the frames just before it.
    const [from, end] = [Math.max(0, this.entryFor(frame).frame - MOST_REORDERING), to + COMPLAINT_LEAD];
    const done = this.findDamage(from, end);
    this.inspections.push({ from, to: end, done });
    return done;
  }

  /** On one thread, ffprobe gives each message with the frame that follows it. */
  private async findDamage(from: number, to: number): Promise<void> {
    const { pts, list, stream } = this;
    // Starting in mid-stream draws complaints of its own.
    const entry = this.entryFor(from - MOST_REORDERING);
    const end = pts?.[to + MOST_REORDERING];
    const packets = `+#${to + MOST_REORDERING - entry.frame + list.surplus}`;
    const interval = `${entry.seconds?.toFixed(6) ?? ''}%${pts ? (end === undefined ? '' : secondsOf(stream, end).toFixed(6)) : packets}`;
    const { frames = [] } = await probe<{ frames?: Inspected[] }>(this.input, [
      ...['-skip_initial_bytes', String(entry.position ?? 0), '-err_detect', 'crccheck', '-show_log', String(LOG.info)],
      ...['-select_streams', this.specifier, ...(interval === '%' ? [] : ['-read_intervals', interval])],
      ...['-show_entries', 'frame=pts:log=level,category,message'],
    ]);
    const hasStarted = frames.some((each) => !pts || each.pts === pts[entry.frame]);
    if (!hasStarted && entry !== START && this.distrust(entry)) return this.findDamage(from, to);
    let expected = entry.frame;
    for (const each of frames) {
      const complaint = each.logs?.find(
        ({ level, category, message }) =>
          category === LOG.decoder && (level <= LOG.error || /concealing/.test(message)) && !isHarmless(message),
      );
      if (complaint && expected >= from && expected < to && !(expected === 0 && this.hasLeadIn)) {
        const cause = printable(complaint.message.replace(/^(\[.*?\] )+/, '')).replace(/\.$/, '');
        this.damage.push(damageFrom(expected, cause, list, stream));
      }
      // A frame that could not be decoded is left out.
      if (!pts) expected++;
      else while ((pts[expected] ?? Infinity) <= (each.pts ?? -Infinity)) expected++;
    }
  }
}
