import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readWorkspace, TABS } from '../../app/model/workspace.ts';
import { applyPreset, switchPreset } from '../../renderer/state/arrangements.ts';
import { compareModeOf, setCompareMode } from '../../renderer/state/comparing.ts';
import { arrangementOf, beginDrag, edit, endDrag, history, showTab } from '../../renderer/state/document.ts';
import { addFiles, changeReading, listFile, removeFile } from '../../renderer/state/files.ts';
import { showFrames } from '../../renderer/state/frames.ts';
import { duplicatePane, setDisplay } from '../../renderer/state/panes.ts';
import { PRESETS } from '../../renderer/state/presets.ts';
import { pictureOf } from '../../renderer/state/recipes.ts';
import { currentWorkspace, loadWorkspace } from '../../renderer/state/saved.ts';
import { useSession } from '../../renderer/state/session.ts';
import { changeStep } from '../../renderer/state/steps.ts';
import { now, pane, recipe, redo, startEachTestAfresh, stepOf, undo } from './support.ts';

startEachTestAfresh();

test('undo and redo leave the frame and the workspace where they are', () => {
  addFiles([{ path: 'clip.y4m' }]);
  setDisplay('y', { exposure: 2 });
  showFrames({ [now().current]: 17 });
  undo();
  expect([pane('y').display.exposure, recipe('y').source.frame]).toEqual([0, 17]);
  showTab('resize');
  redo();
  expect([now().tab, now().arrangements.planes.panes[1].display.exposure]).toEqual(['resize', 2]);
  undo();
  undo();
  expect([now().files, now().current]).toEqual([[], undefined]);
});

test('a drag is one step of undo, also where frames change in it first', () => {
  beginDrag();
  showFrames({ clip: 1 });
  for (const exposure of [1, 2, 3]) setDisplay('y', { exposure });
  endDrag();
  expect(history.getState().pastStates).toHaveLength(1);
  undo();
  expect(pane('y').display.exposure).toBe(0);
});

test('an edit that could not be saved is refused', () => {
  setDisplay('y', { gamma: 0 });
  expect([pane('y').display.gamma, useSession.getState().notice.message]).toEqual([1, expect.stringMatching(/gamma/)]);
});

test('one clip can be open twice, at different frames or in different layouts', () => {
  edit((document) => {
    [document.current, document.reference] = [1, 0].map((frame) => listFile(document, { path: 'clip.y4m', frame }));
    document.tab = 'compare';
  });
  expect([recipe('actual').source.frame, recipe('reference').source.frame]).toEqual([1, 0]);
  showFrames({ [now().current]: 5 });
  expect([recipe('actual').source.frame, recipe('reference').source.frame]).toEqual([5, 0]);

  addFiles(['gray:8x4', 'gray:4x8'].map((raw) => ({ path: 'dump.bin', raw })));
  expect([recipe('actual').source.raw, recipe('reference').source.raw]).toEqual(['gray:8x4', 'gray:4x8']);
});

test('a file that is opened again is listed once, starts at the frame asked for, and can leave it', () => {
  addFiles([{ path: 'clip.yuv' }]);
  addFiles([{ path: 'clip.yuv', frame: 3 }]);
  expect([now().files.length, recipe('source').source.frame]).toEqual([1, 3]);
  showFrames({ [now().current]: 4 });
  expect(recipe('source').source.frame).toBe(4);
  changeReading(now().current, { raw: 'gray:8x4' });
  expect(recipe('source').source).toEqual({ path: 'clip.yuv', raw: 'gray:8x4' });
});

test('a closed file comes back at its frame, which is not saved meanwhile', () => {
  addFiles([{ path: 'clip.y4m', frame: 3 }]);
  removeFile(now().current);
  expect(currentWorkspace().document.frames).toEqual({});
  undo();
  expect(recipe('source').source.frame).toBe(3);
});

test('linked steps share what is not their own, with the sign that each needs', () => {
  switchPreset('resize', 'two-filters');
  changeStep('first', 0, { shift: [0.25, 0], filter: 'cubic' });
  expect(stepOf('second')).toMatchObject({ shift: [0.25, 0], filter: 'linear' });
  applyPreset('resize', 'half-texel');
  changeStep('corner', 0, { shift: [1, 0] });
  expect(['exact', 'centre'].map((id) => stepOf(id).shift)).toEqual([
    [-1, 0],
    [1, 0],
  ]);
  applyPreset('resize', 'there-and-back');
  changeStep('back', 0, { shift: [0.25, 0], filter: 'cubic', factor: [2, 2] });
  expect(stepOf('there')).toMatchObject({ shift: [-0.25, 0], filter: 'cubic' });
  expect(stepOf('there').factor).toBeUndefined();
});

test('a first visit to an arrangement brings the settings that suit it', () => {
  changeStep('y', 0, { matrix: 'bt709' });
  for (const preset of ['rgb', 'round-trip']) switchPreset('planes', preset);
  expect(stepOf('back').matrix).toBe('bt709');

  showTab('resize');
  changeStep('result', 0, { factor: [2, 2], shift: [0.25, 0] });
  switchPreset('resize', 'half-texel');
  expect([stepOf('exact').factor, stepOf('corner').shift]).toEqual([undefined, [-0.25, 0]]);
});

test('each arrangement stays as it was left, and survives being saved', () => {
  const presets = TABS.flatMap((tab) => PRESETS[tab].map(({ id }) => [tab, id] as const));
  const visits = fc.array(fc.tuple(fc.constantFrom(...presets), fc.integer({ min: 1, max: 9 })));
  fc.assert(
    fc.property(visits, (route) => {
      const left = new Map();
      for (const [[tab, preset], amount] of route) {
        switchPreset(tab, preset);
        const arrangement = arrangementOf(now());
        expect(arrangement).toEqual(left.get(`${tab} ${preset}`) ?? { ...arrangement, preset });
        setDisplay(arrangement.active, { exposure: amount });
        if (pane(arrangement.active).steps.some(({ step }) => 'shift' in step))
          changeStep(arrangement.active, 0, { shift: [amount, amount] });
        left.set(`${tab} ${preset}`, arrangementOf(now()));
        loadWorkspace(readWorkspace(JSON.parse(JSON.stringify(currentWorkspace()))));
      }
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('a pair is known by its roles, whatever its panes are called', () => {
  addFiles([{ path: 'a.png' }, { path: 'b.png' }]);
  const renamed = JSON.stringify(currentWorkspace()).replace(/"id":"(actual|reference)"/g, '"id":"my-$1"');
  loadWorkspace(readWorkspace(JSON.parse(renamed)));
  showTab('compare');
  setDisplay('my-reference', { gamma: 2 });
  expect(pane('my-actual').display.gamma).toBe(2);
  expect(pictureOf(now(), 'my-actual', true).recipe.source.path).toBe('b.png');
  setCompareMode('wipe');
  expect([compareModeOf(now()), pane('my-actual').overlay.against.id]).toEqual(['wipe', 'my-reference']);

  duplicatePane(pane('my-actual'));
  setDisplay(arrangementOf(now()).active, { gamma: 3 });
  expect(pane('my-reference').display.gamma).toBe(2);
});
