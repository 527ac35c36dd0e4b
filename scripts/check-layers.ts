// Checks the imports against .dependency-cruiser.js, and that no files import each other at run time.
import { execFileSync, spawnSync } from 'node:child_process';
import { format, type ICruiseResult } from 'dependency-cruiser';
import { globSync } from 'tinyglobby';
import { script } from './shell.ts';

const ROOTS = ['app', 'main', 'renderer'];

/** In a process of its own, because tsx changes how dependency-cruiser loads its parser. */
function cruise(): ICruiseResult {
  const args = ['--config', '--output-type=json', '--', ...ROOTS];
  return JSON.parse(execFileSync('node_modules/.bin/depcruise', args, { encoding: 'utf8', maxBuffer: Infinity }));
}

/** dependency-cruiser passes over, in silence, the files for which it finds no parser. */
function requireAllRead({ modules }: ICruiseResult): void {
  const files = globSync(ROOTS.map((root) => `${root}/**/*.{ts,tsx}`));
  if (files.length === 0) throw new Error('It found no source file.');
  const read = new Set(modules.map(({ source }) => source));
  const unread = files.filter((file) => !read.has(file));
  if (unread.length > 0) throw new Error(`It did not read ${unread.length} of ${files.length} files: ${unread[0]}...`);
}

/** Biome does this part, since dependency-cruiser with swc cannot tell an import of types from one of values. */
function hasFileCycles(): boolean {
  const args = ['lint', '--only=suspicious/noImportCycles', '--error-on-warnings', ...ROOTS];
  return spawnSync('node_modules/.bin/biome', args, { stdio: 'inherit' }).status !== 0;
}

await script('The layer check', async () => {
  const result = cruise();
  requireAllRead(result);
  console.log((await format(result, { outputType: 'err-long' })).output);
  if (hasFileCycles() || result.summary.error > 0) process.exitCode = 1;
});
