// Carries out a comparison's advice to say what its files' samples mean.
import type { FactName } from '../../app/model/meaning.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { sourceId } from '../../app/model/source.ts';
import type { OptionsOf } from '../../app/model/steps.ts';
import type { Document } from '../../app/model/workspace.ts';
import { edit, paneWithRole, shownCheckOf, useDocument } from '../state/document.ts';
import { asStored, type Comparison } from '../state/recipes.ts';
import { notify } from '../state/session.ts';
import type { Means } from './notices.ts';
import { stageOf } from './stages.ts';

type Settings = OptionsOf<'assume'>;
const SIDES = ['actual', 'reference'] as const;
type Side = (typeof SIDES)[number];

/** What a file states is left as it is. */
async function leavesOpen(recipe: Recipe, settings: Settings): Promise<boolean> {
  const { origins } = (await stageOf(asStored(recipe))).image.meaning;
  return Object.keys(settings).every((fact) => origins[fact as FactName] === 'guess');
}

/** A check's files are not listed, so there it is a step that the user tries. */
function assumeInReview(document: Document, side: Side, settings: Settings): void {
  const steps = paneWithRole(document, side)?.steps ?? [];
  if (steps[0]?.step.op === 'assume') Object.assign(steps[0].step, settings);
  else steps.unshift({ step: { op: 'assume', ...settings } });
}

function assumeOfListed({ files }: Document, { source }: Recipe, settings: Settings): void {
  for (const file of files) {
    if (sourceId(file.source) === sourceId(source) && file.source.raw === source.raw) {
      file.assume = { op: 'assume', ...file.assume, ...settings };
    }
  }
}

async function assume(comparison: Comparison, settings: Settings): Promise<void> {
  const open = await Promise.all(SIDES.map((side) => leavesOpen(comparison[side], settings)));
  if (!open.includes(true)) return notify('Neither file leaves that open. Change it in the step that chose it.');
  edit((document) => {
    for (const side of SIDES.filter((_, index) => open[index])) {
      if (shownCheckOf(document)) assumeInReview(document, side, settings);
      else assumeOfListed(document, comparison[side], settings);
    }
  });
}

/** A check's own steps come before any that the user adds, so only its suite can change what they read. */
export function meansFor(comparison: Comparison): Means {
  const check = shownCheckOf(useDocument.getState())?.check;
  if (SIDES.some((side) => check?.[side]?.steps.some(({ op }) => op !== 'assume'))) return {};
  return { assume: (remedy) => () => assume(comparison, remedy.settings) };
}
