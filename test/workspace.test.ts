import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readWorkspace } from '../app/model/workspace.ts';
import { arrange } from '../renderer/state/presets.ts';

// Never regenerate these files: they stand for the workspaces that users have saved.
const fixtures = new URL('fixtures/workspaces/', import.meta.url);
const fixture = (name: string) => JSON.parse(readFileSync(new URL(name, fixtures), 'utf8'));
const saved = fixture('version-1.planescope');
const released = readdirSync(new URL('version-1/', fixtures))
  .filter((name) => name.endsWith('.planescope'))
  .map((name) => fixture(`version-1/${name}`));

test('a version 1 workspace opens with everything that it says', () => {
  const expected = structuredClone(saved.document);
  delete expected.files[0].source.frame;
  const { document, viewing } = readWorkspace(saved);
  expect(document).toMatchObject(expected);
  expect(document.files[0].source).not.toHaveProperty('frame');
  expect([document.frames, viewing]).toEqual([{ a: 2 }, saved.viewing]);
});

test('every preset of version 1 opens as that preset is now, with its roles and shared settings', () => {
  const arrangements = released.flatMap((each) => Object.entries(readWorkspace(each).document.arrangements));
  for (const [tab, arrangement] of arrangements) expect(arrangement).toEqual(arrange(tab, arrangement.preset));
  const covered = new Set(arrangements.map(([tab, { preset }]) => `${tab} ${preset}`));
  // Version 1 had eleven, and View is added.
  expect(covered.size).toBe(12);
});

test('the frame that a version 1 review showed is kept', () => {
  const side = { source: { path: 'clip.y4m' }, steps: [] };
  const shown = { check: { name: 'clip', actual: side, reference: side, options: {} }, scope: {}, frame: 3 };
  const review = { target: { suite: { path: 'suite.json' } }, shown };
  const { document } = readWorkspace({ ...saved, document: { ...saved.document, review } });
  expect(document.checkFrame).toEqual({ name: 'clip', frame: 3 });
  expect(document.review.shown.check).toMatchObject(shown.check);
});

test('an upgraded workspace is saved and read again unchanged', () => {
  for (const workspace of [saved, ...released].map(readWorkspace)) {
    expect(readWorkspace(JSON.parse(JSON.stringify(workspace)))).toEqual(workspace);
  }
});

test('a workspace that cannot be read names the cause', () => {
  expect(() => readWorkspace({ ...saved, version: 99 })).toThrow(/version 99 workspace/);
  expect(() => readWorkspace([])).toThrow(/not a Planescope workspace/);
  expect(() => readWorkspace({ ...saved, viewing: { hex: 'yes' } })).toThrow(/^viewing\.hex: /);
  expect(() => readWorkspace({ ...saved, document: { ...saved.document, files: 1 } })).toThrow(/^document\.files: /);
});
