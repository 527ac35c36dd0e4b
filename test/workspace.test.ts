import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readWorkspace } from '../app/model/workspace.ts';

// Never regenerate this file: it stands for the workspaces that users have saved.
const saved = JSON.parse(readFileSync(new URL('fixtures/workspaces/version-1.planescope', import.meta.url), 'utf8'));

test('a version 1 workspace opens with everything that it says', () => {
  expect(readWorkspace(saved)).toMatchObject({ document: saved.document, viewing: saved.viewing });
});

test('a workspace that cannot be read names the cause', () => {
  expect(() => readWorkspace({ ...saved, version: 99 })).toThrow(/version 99 workspace/);
  expect(() => readWorkspace([])).toThrow(/not a Planescope workspace/);
  expect(() => readWorkspace({ ...saved, viewing: { hex: 'yes' } })).toThrow(/^viewing\.hex: /);
});
