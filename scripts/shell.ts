import { spawnSync } from 'node:child_process';
import { packagePath } from '../app/package.ts';

/** Runs a command in the project's folder, showing its output. */
export function run(command: string, ...args: string[]): void {
  const { status } = spawnSync(command, args, { cwd: packagePath(), stdio: 'inherit' });
  if (status !== 0) throw new Error(`\`${[command, ...args].join(' ')}\` failed.`);
}

/** What a command prints, or nothing if it fails or is not installed. */
export function outputOf(command: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}
