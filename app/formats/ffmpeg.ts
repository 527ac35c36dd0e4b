// Runs the user's ffmpeg as a decoder. It never learns a file's name, and its frames go from a pipe straight into planes.
import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { UserError } from '../model/errors.ts';
import { addon, type Memory } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { codecs } from './codecs.ts';
import { damaged, unsupported } from './faults.ts';

const MAX_LOG_LENGTH = 4096;

export interface Decoding {
  /** For messages, such as `picture.avif`. */
  path: string;
  /** ffmpeg's name for the container. It is never left to ffmpeg, which would take a playlist for what it is. */
  demuxer: string;
  /** An open file, in which ffmpeg can seek, or the bytes themselves. */
  input: number | readonly Buffer[];
  /** Options of the input and of the output. No text from a file belongs in them. */
  before?: readonly string[];
  after?: readonly string[];
}

function argumentsOf({ demuxer, input, before = [], after = [] }: Decoding): string[] {
  const [protocol, address] = typeof input === 'number' ? ['file', 'file:/dev/fd/0'] : ['pipe', 'pipe:0'];
  return [
    ...['-nostdin', '-loglevel', 'level+error', '-xerror', '-err_detect', 'crccheck+explode', '-noautorotate'],
    ...['-protocol_whitelist', protocol, '-f', demuxer, ...before, '-i', address, '-map', '0:v:0', ...after],
    // Each frame once, at its own size, and in the decoder's own pixel format.
    ...['-fps_mode', 'passthrough', '-noautoscale', '-pix_fmt', '+', '-f', 'rawvideo', 'pipe:1'],
  ];
}

/** If we are killed instead, their pipes break, which ends them too. */
const running = new Set<ChildProcess>();
process.once('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

export class Ffmpeg {
  private readonly child: ChildProcess;
  private readonly output: number;
  /** With what went wrong, if anything did. */
  private readonly ended: Promise<Error | undefined>;
  private reading: Promise<unknown> = Promise.resolve();
  private stopping: Promise<void> | undefined;
  private log = '';

  /** The caller stops it, whatever happens. */
  constructor(private readonly decoding: Decoding) {
    const { input } = decoding;
    const { reading, writing } = codecs.makePipe();
    this.output = reading;
    try {
      const stdin = typeof input === 'number' ? input : 'pipe';
      this.child = spawn('ffmpeg', argumentsOf(decoding), { stdio: [stdin, writing, 'pipe'] });
    } catch (error) {
      closeSync(reading);
      throw error;
    } finally {
      closeSync(writing);
    }
    const { child } = this;
    running.add(child);
    this.ended = new Promise<Error | undefined>((resolve) => {
      child.on('error', (error) => resolve(this.absence(error)));
      child.on('close', (status, signal) => resolve(this.faultOf(status, signal)));
    }).finally(() => running.delete(child));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (this.log.length < MAX_LOG_LENGTH) this.log += text;
    });
    // If it stops reading early, its status says why.
    child.stdin?.on('error', () => undefined);
    if (typeof input !== 'number') for (const piece of input) child.stdin?.write(piece);
    child.stdin?.end();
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
    this.stopping ??= Promise.allSettled([this.ended, this.reading]).then(() => closeSync(this.output));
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

  private absence(error: NodeJS.ErrnoException): Error {
    const { path } = this.decoding;
    const cause = error.code === 'ENOENT' ? 'is not installed, or not on the PATH' : `did not start (${error.code})`;
    return new UserError('no-ffmpeg', `${path} needs ffmpeg 5.1 or later, which ${cause}.`, { path });
  }

  private faultOf(status: number | null, signal: string | null): Error | undefined {
    const complaint = /\[(?:error|fatal|panic)\] (.*)/.exec(this.log)?.[1];
    if (status === 0 && complaint === undefined) return undefined;
    if (signal) return unsupported(`ffmpeg was ended by ${signal} while it decoded it`);
    return damaged(`ffmpeg cannot decode it (${complaint?.trim().replace(/\.$/, '') ?? `status ${status}`})`);
  }
}
