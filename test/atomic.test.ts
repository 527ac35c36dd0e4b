import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { writeAtomically } from '../app/system/files.ts';
import { clearLeftovers, withTemporary } from '../app/system/temporary.ts';
import { scratchFolder } from './support/files.ts';

// Exports, saved workspaces and the app's own state all go through writeAtomically.

const at = scratchFolder();

/** The arguments of a Node.js that runs `body` with `writeAtomically` and `path`, and prints any failure. */
const nodeWith = (body: string, path: string) => [
  '--import=tsx',
  '--input-type=module',
  '--eval',
  `import { writeAtomically } from './app/system/files.ts';
  const path = process.argv[1];
  try { ${body} } catch (error) { console.log(error.message); }`,
  path,
];

function oldFileIn(folder: string) {
  mkdirSync(at(folder));
  writeFileSync(at(folder, 'file'), 'old');
  return at(folder, 'file');
}

test('a kill in the middle of a write leaves the old file', async () => {
  const path = oldFileIn('killed');
  const halfway = `async (file) => {
    await file.write('half of the ');
    console.log('halfway');
    await new Promise((done) => setTimeout(done, 60000));
  }`;
  const child = spawn(process.execPath, nodeWith(`await writeAtomically(path, ${halfway})`, path));
  expect(String(await once(child.stdout, 'data'))).toBe('halfway\n');
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(readFileSync(path, 'utf8')).toBe('old');
});

const canMount = spawnSync('unshare', ['--map-root-user', '--mount', 'true']).status === 0;

test.skipIf(!canMount)('a full disk leaves the old file and nothing else', () => {
  mkdirSync(at('full'));
  const script = 'mount -t tmpfs -o size=64k none "$0" && echo old >"$0/file" && "$@" && ls -A "$0" && cat "$0/file"';
  const node = [process.execPath, ...nodeWith('await writeAtomically(path, Buffer.alloc(1e6))', at('full', 'file'))];
  const { stdout } = spawnSync('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, at('full'), ...node]);
  expect(String(stdout)).toMatch(/^\S+file cannot be written: .*(full|no space).*\nfile\nold\n$/);
});

test('a read-only folder leaves the old file, and is named', () => {
  const path = oldFileIn('read-only');
  chmodSync(at(), 0o755);
  chmodSync(at('read-only'), 0o555);
  const body = `if (process.getuid() === 0) process.setuid(65534); await writeAtomically(path, 'new')`;
  const { stdout } = spawnSync(process.execPath, nodeWith(body, path));
  chmodSync(at('read-only'), 0o755);
  expect(String(stdout)).toMatch(`${path} cannot be written: permission`);
  expect(readdirSync(at('read-only'))).toEqual(['file']);
  expect(readFileSync(path, 'utf8')).toBe('old');
});

test('a link stays a link, and its file keeps its permissions', async () => {
  const path = oldFileIn('linked');
  chmodSync(path, 0o600);
  symlinkSync(path, at('link'));
  await writeAtomically(at('link'), 'new');
  expect(lstatSync(at('link')).isSymbolicLink()).toBe(true);
  expect(readFileSync(path, 'utf8')).toBe('new');
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('temporary files are cleared only where their owner is known to be gone, or has long been silent', async () => {
  mkdirSync(at('left'));
  const ours = await withTemporary(at('left'), async (path) => basename(path));
  const ended = String(spawnSync('true').pid);
  const [dead, elsewhere] = [ours, ours.replace(/\w+\.tmp$/, 'other.tmp')].map((name) => name.replace(/\d+/, ended));
  const [reused, forgotten] = [ours, elsewhere].map((name) => name.replace(/(\d+-)/, '$1old'));
  const kept = [ours, elsewhere, '.planescope-notes.tmp'];
  for (const name of [...kept, dead, reused, forgotten]) writeFileSync(at('left', name), '');
  for (const name of [reused, forgotten, '.planescope-notes.tmp']) utimesSync(at('left', name), 0, 0);
  await clearLeftovers(at('left'));
  expect(readdirSync(at('left')).sort()).toEqual(kept.sort());
});

test('a program that exits in the middle of a write leaves nothing', () => {
  const path = oldFileIn('exited');
  spawnSync(process.execPath, nodeWith('await writeAtomically(path, async () => process.exit())', path));
  expect(readdirSync(at('exited'))).toEqual(['file']);
});
