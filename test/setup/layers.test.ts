// The layer check, with our rules, on a small project into which faults are planted.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { copyOfCheckout, writeFiles } from './support.ts';

const at = scratchFolder();
const LEAF = 'export const x = 1;\nexport type T = number;\n';

const CLEAN = {
  'app/model/leaf.ts': LEAF,
  'app/engine/leaf.ts': LEAF,
  'app/formats/read/leaf.ts': LEAF,
  'app/formats/write/leaf.ts': LEAF,
  'app/formats/write/uses.ts': "import '../read/leaf.ts'; import 'node:fs'; import '../../model/leaf.ts';",
  'app/checks/types.ts': "import type { U } from './values.ts'; export const y: U = 1;",
  'app/checks/values.ts': "import { y } from './types.ts'; export type U = number; export const z = y;",
  'app/index.ts': "export { x } from './engine/leaf.ts';",
  'main/leaf.ts': LEAF,
  'main/index.ts': "import 'electron'; import '../app/engine/leaf.ts';",
  'renderer/state/leaf.ts': LEAF,
  'renderer/files/leaf.ts': LEAF,
  'renderer/panes/Pane.tsx': "import 'react'; import '../state/leaf.ts'; export const Pane = () => <b {...{}} />;",
  'renderer/shell/App.tsx': "import '../panes/Pane.tsx'; import '../files/leaf.ts'; import '../../app/model/leaf.ts';",
};

function check(files: Record<string, string>) {
  const cwd = copyOfCheckout(at(), '.dependency-cruiser.js', 'biome.json', '.gitignore');
  for (const root of ['app', 'main', 'renderer']) mkdirSync(join(cwd, root));
  writeFiles(cwd, files);
  const args = ['--import', 'tsx', resolve('scripts/check-layers.ts')];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { status, output: stripVTControlCharacters(stdout + stderr) };
}

test('passes imports that go down, and a cycle of types within a folder', () => {
  const { status, output } = check(CLEAN);
  expect(output).toContain('no dependency violations');
  expect(status).toBe(0);
});

describe('finds', () => {
  const PLANTED = [
    ['an upward import', 'layer-order', 'app/steps/a.ts', "import '../engine/leaf.ts';"],
    ['one of types', 'layer-order', 'app/steps/b.ts', "import type { T } from '../engine/leaf.ts';"],
    ['a dynamic one', 'layer-order', 'app/steps/c.ts', "export const f = () => import('../engine/leaf.ts');"],
    ['a re-export', 'layer-order', 'app/steps/d.ts', "export type { T } from '../engine/leaf.ts';"],
    ['an import of the library', 'layer-order', 'app/cli/a.ts', "import '../index.ts';"],
    ['one between features', 'layer-order', 'renderer/review/A.tsx', "import '../files/leaf.ts'; <b />;"],
    ['a new folder of the page', 'no-layer', 'renderer/novel/a.ts', "import '../state/leaf.ts';"],
    ['a new folder of app', 'no-layer', 'app/novel/a.ts', "import '../model/leaf.ts';"],
    ['Node.js in the model', 'no-node', 'app/model/a.ts', "import 'node:fs/promises';"],
    ['Node.js in the page', 'no-node', 'renderer/ui/a.ts', "import 'path';"],
    ['Electron in app', 'no-electron', 'app/service/a.ts', "import type { App } from 'electron';"],
    ['Electron in the page', 'no-electron', 'renderer/host/a.ts', "import 'electron/renderer';"],
    ['React in app', 'no-react', 'app/service/b.ts', "import 'react';"],
    ['a store in main', 'no-react', 'main/a.ts', "import 'zustand/vanilla';"],
    ['main in app', 'out-of-reach', 'app/service/c.ts', "import '../../main/leaf.ts';"],
    ['the page in main', 'out-of-reach', 'main/b.ts', "import '../renderer/state/leaf.ts';"],
    ['the engine in the page', 'out-of-reach', 'renderer/host/b.ts', "import '../../app/engine/leaf.ts';"],
    ['an import that leads nowhere', 'not-found', 'app/cli/b.ts', "import './absent.ts';"],
  ];
  let result: ReturnType<typeof check>;

  test.each(PLANTED)('%s', (_, rule, file) => {
    result ??= check({ ...CLEAN, ...Object.fromEntries(PLANTED.map(([, , name, text]) => [name, text])) });
    expect(result.output).toContain(`error ${rule}: ${file}`);
    expect(result.status).toBe(1);
  });

  test('a cycle between two subfolders of one layer', () => {
    const { status, output } = check({
      ...CLEAN,
      'app/formats/read/a.ts': "import type { T } from '../write/leaf.ts';",
    });
    expect(output).toContain('error folder-cycle: app/formats/read');
    expect(status).toBe(1);
  });

  test('a cycle between files at run time', () => {
    const { status, output } = check({
      ...CLEAN,
      'app/steps/a.ts': "import { b } from './b.ts'; export const a = () => b;",
      'app/steps/b.ts': "import { a } from './a.ts'; export const b = () => a;",
    });
    expect(output).toMatch(/app\/steps\/a\.ts.*noImportCycles/);
    expect(status).toBe(1);
  });
});

test('fails where there is nothing to read', () => {
  expect(check({})).toEqual({ status: 1, output: 'The layer check stopped. It found no source file.\n' });
});

test('fails where dependency-cruiser passes over a file', () => {
  const config = readFileSync('.dependency-cruiser.js', 'utf8').replace("parser: 'swc',", "$& exclude: '[.]tsx',");
  const { status, output } = check({ ...CLEAN, '.dependency-cruiser.js': config });
  expect(output).toContain('It did not read 2 of 14 files');
  expect(status).toBe(1);
});
