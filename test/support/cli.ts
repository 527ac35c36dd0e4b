import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

/** Runs the built command line. `json` is what it printed, if asked with --json. */
export function planescope(args: string[], options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], {
    encoding: 'utf8',
    ...options,
  });
  return { status, stdout, stderr, json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined };
}
