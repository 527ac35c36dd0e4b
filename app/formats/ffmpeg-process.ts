// Starts the user's ffmpeg or ffprobe on one input, in such a way that it can open nothing else and cannot outlive us.
import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { UserError } from '../model/errors.ts';
import { damaged, unsupported } from './faults.ts';

/** From util-linux. It has the kernel end the program when we end, even if we are killed. */
const TIED_TO_US = ['/usr/bin/setpriv', '--pdeathsig', 'KILL'] as const;
/** The statuses of a program that could not be run. */
const UNSTARTED: Partial<Record<number, string>> = {
  126: 'may not be run',
  127: 'is not installed, or not on the PATH',
};

export interface Input {
  /** For messages, such as `picture.avif`. */
  path: string;
  /** ffmpeg's name for the container. It is never left to ffmpeg, which would take a playlist for what it is. */
  demuxer: string;
  /** An open file, in which ffmpeg can seek, or the bytes themselves. */
  input: number | readonly Buffer[];
}

export function inputArguments({ demuxer, input }: Input): string[] {
  const [protocol, address] = typeof input === 'number' ? ['file', 'file:/dev/fd/0'] : ['pipe', 'pipe:0'];
  return ['-protocol_whitelist', protocol, '-f', demuxer, '-i', address];
}

interface Started {
  child: ChildProcess;
  /** With what went wrong, if anything did. */
  ended: Promise<Error | undefined>;
}

/** Without `onLog`, any error in the log is a fault. With it, only a status other than 0 is. */
export function startProgram(
  program: 'ffmpeg' | 'ffprobe',
  args: readonly string[],
  { path, input }: Input,
  output: number | 'pipe',
  onLog?: (line: string) => void,
): Started {
  const [starter, ...options] = TIED_TO_US;
  const child = spawn(starter, [...options, program, ...args], {
    stdio: [typeof input === 'number' ? input : 'pipe', output, 'pipe'],
    // The log is read, so it must have no colours, and a user's FFREPORT would write a file for every run.
    env: { ...process.env, AV_LOG_FORCE_NOCOLOR: '1', FFREPORT: undefined },
  });
  const needs = (cause: string): Error =>
    new UserError('no-ffmpeg', `${path} needs ${program} 5.1 or later, which ${cause}.`, { path });
  let complaint: string | undefined;
  const faultOf = (status: number | null, signal: string | null): Error | undefined => {
    if (status === 0 && (onLog || complaint === undefined)) return undefined;
    if (signal) return unsupported(`${program} was ended by ${signal} while it decoded it`);
    const cause = complaint?.startsWith('Unrecognized option') ? 'yours is not' : UNSTARTED[status ?? 0];
    if (cause) return needs(cause);
    return damaged(`ffmpeg cannot decode it (${complaint?.trim().replace(/\.$/, '') ?? `status ${status}`})`);
  };
  const ended = new Promise<Error | undefined>((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => resolve(needs(`${starter} did not start (${code})`)));
    child.on('close', (status, signal) => resolve(faultOf(status, signal)));
  });
  if (child.stderr)
    createInterface(child.stderr).on('line', (line) => {
      complaint ??= /\[(?:error|fatal|panic)\] (?:file:\S+: )?(.*)/.exec(line)?.[1];
      onLog?.(line);
    });
  // If it stops reading early, its status says why.
  child.stdin?.on('error', () => undefined);
  if (typeof input !== 'number') for (const piece of input) child.stdin?.write(piece);
  child.stdin?.end();
  return { child, ended };
}

/** What ffprobe answers to these options. `onLog` gets its warnings and errors. */
export async function probe<Answer>(
  input: Input,
  options: readonly string[],
  onLog: (line: string) => void = () => {},
): Promise<Answer> {
  const args = ['-loglevel', 'repeat+level+warning', '-of', 'json=compact=1', ...options, ...inputArguments(input)];
  const { child, ended } = startProgram('ffprobe', args, input, 'pipe', onLog);
  const [answer, fault] = await Promise.all([text(child.stdout as Readable).catch(() => ''), ended]);
  if (fault) throw fault;
  return JSON.parse(answer);
}
