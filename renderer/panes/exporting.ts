// Getting the active pane, or all of them, out of the window.

import { commandFor, exactExtension } from '../../app/model/command-line.ts';
import { problemOf, UserError } from '../../app/model/errors.ts';
import type { CallInput } from '../../app/model/messages.ts';
import { hasNppCall, nppCall } from '../../app/model/npp/call.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { withSteps } from '../../app/model/recipe.ts';
import { shortName } from '../../app/model/source.ts';
import type { StepName } from '../../app/model/steps.ts';
import { copyPicture, request } from '../host/bridge.ts';
import { copyText } from '../parts/clipboard.ts';
import { notifyOf, notifySaved } from '../parts/notices.ts';
import { stageOf } from '../parts/stages.ts';
import { activePane, useDocument } from '../state/document.ts';
import { fileName } from '../state/files.ts';
import { titleOf } from '../state/labels.ts';
import { recipeOf } from '../state/recipes.ts';
import { notify } from '../state/session.ts';
import { arrangementCanvas, canvasOf } from './canvases.ts';

export const activeRecipe = (): Recipe | undefined => recipeOf(useDocument.getState(), activePane());

const stemOf = (name: string): string => name.replace(/\.[^.]*$/, '');
const firstSteps = (recipe: Recipe, count: number): Recipe => ({ ...recipe, steps: recipe.steps.slice(0, count) });
const pngOf = (canvas: HTMLCanvasElement): Promise<Blob> =>
  new Promise((done) => canvas.toBlob((blob) => done(blob as Blob)));

/** Such as `sunset-cb`: safe as a file name, and never the source's own. */
function baseName(recipe: Recipe | undefined, title: string = titleOf(activePane())): string {
  const stem = recipe ? stemOf(shortName(recipe.source)) : 'planescope';
  return `${stem}-${title.toLowerCase()}`.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '');
}

async function dataName(recipe: Recipe): Promise<string> {
  return `${baseName(recipe)}.${exactExtension((await stageOf(recipe)).image)}`;
}

async function exportCanvas(canvas: HTMLCanvasElement, name: string): Promise<void> {
  notifySaved(await request('exportPicture', { png: new Uint8Array(await (await pngOf(canvas)).arrayBuffer()), name }));
}

const activeCanvas = (): HTMLCanvasElement => canvasOf(activePane().id);

export const exportPicture = (): Promise<void> => exportCanvas(activeCanvas(), baseName(activeRecipe()));
export const exportArrangement = (): Promise<void> =>
  exportCanvas(arrangementCanvas(), baseName(activeRecipe(), useDocument.getState().tab));

function withLastChanged(recipe: Recipe, op: StepName, settings: object): Recipe | undefined {
  const index = recipe.steps.findLastIndex((step) => step.op === op);
  const step = recipe.steps[index];
  return step && { ...recipe, steps: recipe.steps.with(index, { ...step, ...settings }) };
}

type ExportChoice = Partial<Pick<CallInput<'exportData'>, 'name' | 'type' | 'to'>>;

/** Where the format cannot hold the image, each remedy is another export. The pane stays as it is. */
export async function exportData(recipe: Recipe, choice: ExportChoice = {}): Promise<void> {
  const name = choice.name ?? (choice.type ? baseName(recipe) : await dataName(recipe));
  try {
    const saved = await request('exportData', { ...choice, recipe, name });
    notifySaved(saved?.path ?? null, saved?.notes);
  } catch (error) {
    const problem = problemOf(error);
    const tried = { ...choice, name: problem.code === 'unfit-format' ? fileName(problem.facts.path) : name };
    const again = (other: Recipe | undefined, how: ExportChoice = tried) => other && (() => exportData(other, how));
    notifyOf(problem, {
      write: ({ extension, to }) =>
        again(recipe, extension ? { name: `${stemOf(tried.name)}.${extension}`, to } : { ...tried, to }),
      'add-step': ({ step }) => again(withSteps(recipe, step)),
      'change-step': ({ op, settings }) => again(withLastChanged(recipe, op, settings)),
    });
  }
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
