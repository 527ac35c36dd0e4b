import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { electronExecutable } from '../../app/launch/electron.ts';
import { run, script } from '../shell.ts';

await script('Packaging', async () => {
  // Packages the runtime that set-up found, which the tests have run on, instead of downloading another.
  const runtime = dirname(await electronExecutable());
  const version = readFileSync(join(runtime, 'version'), 'utf8').trim();
  const targets = process.argv.slice(2);
  run('npx', 'electron-builder', '--linux', ...targets, `-c.electronDist=${runtime}`, `-c.electronVersion=${version}`);
});
