// Runs the user's ffmpeg as a decoder. It never learns a file's name, and its frames go from a pipe straight into planes.
import type { ChildProcess } from 'node:child_process';
import { UserError } from '../model/errors.ts';
import { addon, type Memory } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { codecs } from './codecs.ts';
import { damaged } from './faults.ts';
import { type Input, inputArguments, startProgram } from './ffmpeg-process.ts';

export interface Decoding extends Input {
  /** ffmpeg's specifier of the stream, if it is not the first of video. */
  stream?: string;
  /** Options of the input and of the output. No text from a file belongs in them. */
  before?: readonly string[];
  after?: readonly string[];
  /** Gets each line of a full log, and takes over judging it: ffmpeg then carries on past damage. */
  onLog?(line: string): void;
}

function argumentsOf(decoding: Decoding): string[] {
  const { stream = 'v:0', before = [], after = [], onLog } = decoding;
  const strictness = onLog
    ? ['-hide_banner', '-nostats', '-loglevel', 'repeat+level+info', '-err_detect', 'crccheck']
    : ['-loglevel', 'level+error', '-xerror', '-err_detect', 'crccheck+explode'];
  return [
    ...['-nostdin', ...strictness, '-noautorotate', ...before, ...inputArguments(decoding)],
    ...['-map', `0:${stream}`, ...after],
    // Each frame once, at its own size, and in the decoder's own pixel format.
    ...['-fps_mode', 'passthrough', '-noautoscale', '-pix_fmt', '+'],
    // Threads and a buffer would only copy each frame more often.
    ...['-threads', '1', '-avioflags', 'direct', '-f', 'rawvideo', 'pipe:1'],
  ];
}

export class Ffmpeg {
  private readonly child: ChildProcess;
  private readonly output: number;
  /** With what went wrong, if anything did. */
  readonly ended: Promise<Error | undefined>;
  private reading: Promise<unknown> = Promise.resolve();
  private stopping: Promise<void> | undefined;

  /** The caller stops it, whatever happens. */
  constructor(decoding: Decoding) {
    const { reading, writing } = codecs.makePipe();
    this.output = reading;
    try {
      const { child, ended } = startProgram('ffmpeg', argumentsOf(decoding), decoding, writing, decoding.onLog);
      this.child = child;
      this.ended = ended;
    } catch (error) {
      codecs.closePipe({ descriptor: reading });
      throw error;
    } finally {
      codecs.closePipe({ descriptor: writing });
    }
  }

  /** The next bytes of its frames, which belong to `compute`. */
  async read(compute: Compute, bytes: number): Promise<Memory> {
    const memory = compute.own(addon.allocate(bytes));
    if ((await this.fill(compute, memory, bytes)) === bytes) return memory;
    throw (await this.ended) ?? damaged('it decodes to fewer samples than its header says');
  }

  /** Makes sure that nothing follows what was read, and that the decoder found no fault in it. */
  async finish(compute: Compute): Promise<void> {
    if ((await this.fill(compute, compute.own(addon.allocate(1)), 1)) > 0)
      throw damaged('it decodes to more samples than its header says');
    const fault = await this.ended;
    if (fault) throw fault;
  }

  stop(): Promise<void> {
    this.child.kill('SIGKILL');
    this.stopping ??= Promise.allSettled([this.ended, this.reading]).then(() =>
      codecs.closePipe({ descriptor: this.output }),
    );
    return this.stopping;
  }

  private async fill(compute: Compute, memory: Memory, bytes: number): Promise<number> {
    let progress = { filled: 0, ended: false };
    while (progress.filled < bytes && !progress.ended) {
      if (this.stopping) throw new UserError('cancelled', 'The decoder was stopped.');
      const job = { descriptor: this.output, memory, bytes, filled: progress.filled };
      const reading = compute.call(() => codecs.readPipe(job));
      this.reading = reading;
      progress = await reading;
    }
    return progress.filled;
  }
}
