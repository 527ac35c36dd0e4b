import { expect, test } from 'vitest';
import { step } from '../../app/model/steps.ts';
import { normsQueryOf, setScope } from '../../renderer/state/comparing.ts';
import { showTab } from '../../renderer/state/document.ts';
import { addFiles } from '../../renderer/state/files.ts';
import { editPane } from '../../renderer/state/panes.ts';
import { stageFrom, stageIfAny } from '../../renderer/state/stages.ts';
import { questionKey, setVersion } from '../../renderer/state/versions.ts';
import { pixelAt } from '../../renderer/state/view/placement.ts';
import { describing, now, recipe, rgbImage, startEachTestAfresh } from './support.ts';

startEachTestAfresh();
const descriptions = describing(rgbImage(64, 32), 'a.png', 'b.png');
const recipeWith = (...steps) => ({ source: { path: 'a.png' }, steps });

test('a point of the picture is followed through a crop, a resize and a chroma plane', () => {
  const steps = [
    step('crop', { rect: { x: 8, y: 4, width: 32, height: 16 } }),
    step('resize', { factor: [4, 2] }),
    step('plane', { name: 'cb' }),
  ];
  const { image, placement } = stageFrom(recipeWith(...steps), descriptions);
  expect([image.width, image.height]).toEqual([64, 16]);
  expect(pixelAt(placement, { x: 20 / 64, y: 10 / 32 })).toEqual({ x: ((20 - 8) * 4) / 2, y: ((10 - 4) * 2) / 2 });
  // The resize made it twice as wide as high, and the chroma plane keeps that shape.
  expect((image.width * placement.pixel[0]) / (image.height * placement.pixel[1])).toBe(4);
});

test('a step that cannot run gives its error without the engine', () => {
  const faulty = recipeWith(step('plane', { name: 'depth' }));
  expect(() => stageFrom(faulty, descriptions)).toThrow(expect.objectContaining({ code: 'no-channel' }));
  expect(stageIfAny(faulty, descriptions)).toBeUndefined();
});

test('a changed file outdates only the questions that read it', () => {
  addFiles([{ path: 'a.png' }, { path: 'b.png' }]);
  showTab('compare');
  const keys = () => ['actual', 'reference', 'difference'].map((id) => questionKey({ recipe: recipe(id) }));
  const outdatedBy = (id: string) => {
    const before = keys();
    setVersion({ id, version: 'newer' });
    return keys().map((key, index) => key !== before[index]);
  };
  expect(outdatedBy('b.png')).toEqual([false, true, true]);
  expect(outdatedBy('a.png')).toEqual([true, false, true]);
  expect(outdatedBy('c.png')).toEqual([false, false, false]);
});

test.for([
  [step('flip', {}), true],
  [step('assume', { order: 'bgr' }), true],
  [step('crop', { rect: { x: 1, y: 0, width: 63, height: 32 } }), false],
  [step('plane', { name: 'r' }), false],
  [step('repitch', { padding: 12 }), false],
])('whether a region still counts after the correction %j is %s', ([correction, counts]) => {
  addFiles([{ path: 'a.png' }, { path: 'b.png' }]);
  showTab('compare');
  setScope({ roi: { x: 0, y: 0, width: 64, height: 32 } });
  editPane('actual', ({ steps }) => steps.push({ step: correction, corrects: 'shift' }));
  expect('roi' in normsQueryOf(now(), descriptions).options).toBe(counts);
});
