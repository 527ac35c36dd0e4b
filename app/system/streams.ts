// Writing where there is no going back: to pipes, terminals and standard output.
import { fstatSync, statSync, write } from 'node:fs';
import { promisify } from 'node:util';

export const [STANDARD_OUTPUT, STANDARD_ERROR] = [1, 2];
export const [STANDARD_INPUT_PATH, STANDARD_OUTPUT_PATH] = ['/dev/stdin', '/dev/stdout'];

const writeSome = promisify(write);

/** Unlike `console.log` and `process.stdout`, it fails unless every byte was taken. */
export async function writeAll(descriptor: number, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += (await writeSome(descriptor, bytes, done)).bytesWritten;
    } catch (error) {
      // Another user of the pipe may have made it non-blocking.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      await new Promise((retry) => setTimeout(retry, 1));
    }
  }
}

/** Whether a path leads to our standard output, as `/dev/stdout` does. */
export function isStandardOutput(path: string): boolean {
  try {
    const [named, ours] = [statSync(path, { bigint: true }), fstatSync(STANDARD_OUTPUT, { bigint: true })];
    return named.dev === ours.dev && named.ino === ours.ino;
  } catch {
    return false;
  }
}
