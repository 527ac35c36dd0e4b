import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readWorkspace, TABS } from '../../app/model/workspace.ts';
import { applyPreset } from '../../renderer/state/arrangements.ts';
import { closePane } from '../../renderer/state/closing.ts';
import { arrangementOf } from '../../renderer/state/document.ts';
import { addFiles } from '../../renderer/state/files.ts';
import { PRESETS } from '../../renderer/state/presets.ts';
import { currentWorkspace, loadWorkspace } from '../../renderer/state/saved.ts';
import { changeStep } from '../../renderer/state/steps.ts';
import { now, pane, recipe, startEachTestAfresh } from './support.ts';

startEachTestAfresh();

test('whichever panes are closed, the others show what they would have, also of other files', () => {
  const presets = TABS.filter((tab) => tab !== 'review').flatMap((tab) => PRESETS[tab].map(({ id }) => [tab, id]));
  const property = fc.property(fc.constantFrom(...presets), fc.array(fc.nat(), { maxLength: 4 }), (preset, picks) => {
    applyPreset(...preset);
    addFiles([{ path: 'c.png' }, { path: 'd.png' }]);
    const expected = new Map(arrangementOf(now()).panes.map(({ id }) => [id, recipe(id)]));
    addFiles([{ path: 'a.png' }, { path: 'b.png' }]);
    for (const pick of picks) closePane(arrangementOf(now()).panes.at(pick % arrangementOf(now()).panes.length));
    loadWorkspace(readWorkspace(JSON.parse(JSON.stringify(currentWorkspace()))));
    addFiles([{ path: 'c.png' }, { path: 'd.png' }]);
    for (const { id } of arrangementOf(now()).panes) expect(recipe(id)).toEqual(expected.get(id));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a closed pane shares its settings for as long as it is compared with', () => {
  addFiles([{ path: 'a.png' }]);
  applyPreset('resize', 'two-filters');
  for (const id of ['first', 'second']) closePane(pane(id));
  changeStep('difference', 0, { factor: [3, 3] });
  expect(recipe('difference').steps).toMatchObject([
    { factor: [3, 3] },
    { reference: { steps: [{ factor: [3, 3] }] } },
  ]);
  closePane(pane('difference'));
  expect(arrangementOf(now()).closed).toBeUndefined();
});
