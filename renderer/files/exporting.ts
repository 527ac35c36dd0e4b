// Getting the active pane, or all of them, out of the window.
import { commandFor, exactExtension } from '../../app/model/command-line.ts';
import { UserError } from '../../app/model/errors.ts';
import { hasNppCall, nppCall } from '../../app/model/npp/call.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { copyPicture, request } from '../bridge.ts';
import { copyText } from '../commands/clipboard.ts';
import { stageOf } from '../engine/stages.ts';
import { arrangementCanvas, canvasOf } from '../panes/canvases.ts';
import { activePane, useDocument } from '../store/document.ts';
import { fileName } from '../store/files.ts';
import { recipeOf } from '../store/recipes.ts';
import { currentWorkspace } from '../store/saved.ts';
import { notify } from '../store/session.ts';
import { titleOf } from '../view/labels.ts';

export const activeRecipe = (): Recipe | undefined => recipeOf(useDocument.getState(), activePane());

const report = (path: string | null): void => void (path && notify(`Saved ${fileName(path)}.`));
const firstSteps = (recipe: Recipe, count: number): Recipe => ({ ...recipe, steps: recipe.steps.slice(0, count) });
const pngOf = (canvas: HTMLCanvasElement): Promise<Blob> =>
  new Promise((done) => canvas.toBlob((blob) => done(blob as Blob)));

/** Such as `sunset-cb`: safe as a file name, and never the source's own. */
function baseName(recipe: Recipe | undefined, title: string = titleOf(activePane())): string {
  const stem = fileName(recipe?.source.path ?? 'planescope').replace(/\.[^.]*$/, '');
  return `${stem}-${title.toLowerCase()}`.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '');
}

async function dataName(recipe: Recipe): Promise<string> {
  return `${baseName(recipe)}.${exactExtension((await stageOf(recipe)).image)}`;
}

async function exportCanvas(canvas: HTMLCanvasElement, name: string): Promise<void> {
  report(await request('exportPicture', { png: new Uint8Array(await (await pngOf(canvas)).arrayBuffer()), name }));
}

const activeCanvas = (): HTMLCanvasElement => canvasOf(activePane().id) as HTMLCanvasElement;

export const exportPicture = (): Promise<void> => exportCanvas(activeCanvas(), baseName(activeRecipe()));
export const exportArrangement = (): Promise<void> =>
  exportCanvas(arrangementCanvas(), baseName(activeRecipe(), useDocument.getState().tab));

export async function exportData(recipe: Recipe): Promise<void> {
  const saved = await request('exportData', { recipe, name: await dataName(recipe) });
  if (saved) notify([`Saved ${fileName(saved.path)}.`, ...saved.notes.map(({ text }) => text)].join(' '));
}

export async function saveWorkspace(): Promise<void> {
  report(await request('saveWorkspace', { workspace: currentWorkspace() }));
}

export async function copyPanePicture(): Promise<void> {
  await copyPicture(await pngOf(activeCanvas()));
  notify('Copied the picture.');
}

export async function copyCommand(recipe: Recipe): Promise<void> {
  const { image } = await stageOf(firstSteps(recipe, 0));
  await copyText(commandFor(recipe, image, await dataName(recipe)), 'the command');
}

export async function copyNppCall(recipe: Recipe): Promise<void> {
  const index = recipe.steps.findLastIndex(hasNppCall);
  const step = recipe.steps[index];
  if (!step) throw new UserError('invalid', 'This pane has no step that NPP has a function for.');
  const [before, after] = [await stageOf(firstSteps(recipe, index)), await stageOf(firstSteps(recipe, index + 1))];
  const call = nppCall(step, before.image, after.image);
  if ('missing' in call) throw new UserError('invalid', call.missing);
  await copyText(call.text, 'the NPP call');
}
