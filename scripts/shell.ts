import { spawnSync } from 'node:child_process';
import { messageOf } from '../app/model/errors.ts';
import { packagePath } from '../app/system/package.ts';

/** Runs a command in the project's folder, showing its output. */
export function run(command: string, ...args: string[]): void {
  const { status } = spawnSync(command, args, { cwd: packagePath(), stdio: 'inherit' });
  if (status !== 0) throw new Error(`\`${[command, ...args].join(' ')}\` failed.`);
}

/** A script's failure is one sentence, since the command that failed has already said more. */
export async function script(name: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    console.error(`${name} stopped. ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

/** What a command prints, or nothing if it fails or is not installed. */
export function outputOf(command: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

export const hasProgram = (name: string): boolean => outputOf('sh', '-c', 'command -v "$0"', name) !== undefined;
