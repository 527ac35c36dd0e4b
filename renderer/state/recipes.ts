// Turns panes, which point at files and at each other, into the self-contained recipes that the engine takes.

import { produce } from 'immer';
import { type Display, displaySchema } from '../../app/model/display.ts';
import { type Recipe, type Step, withSteps } from '../../app/model/recipe.ts';
import type { Source } from '../../app/model/source.ts';
import type { Document, OpenFile, Operand, Pane, PaneStep } from '../../app/model/workspace.ts';
import { activePaneOf, arrangementOf, otherSideOf, paneOf, scopeOf, shownCheckOf } from './document.ts';
import { fileOf } from './files.ts';
import { atFrame, checkFrameOf, shownSourceOf } from './frames.ts';
import { inLayer } from './layers.ts';

function checkSide(document: Document, side: keyof Comparison): Recipe | undefined {
  const recipe = shownCheckOf(document)?.check[side];
  return recipe && atFrame(inLayer(recipe, document.judgedLayer), checkFrameOf(document));
}

export const asStored = ({ source }: { source: Source }): Recipe => ({ source, steps: [] });

/** Undefined where a file has yet to be chosen. `within` holds the panes on the way here, and stops a cycle. */
export function operandRecipe(document: Document, operand: Operand, within: string[] = []): Recipe | undefined {
  if (operand.kind === 'recipe') return operand.recipe;
  if (operand.kind === 'pane') {
    const pane = paneOf(document, operand.id);
    return pane && !within.includes(pane.id) ? recipeOf(document, pane, within) : undefined;
  }
  if (document.tab === 'review' && operand.kind !== 'file') {
    return checkSide(document, operand.kind === 'current' ? 'actual' : 'reference');
  }
  const file = operandFile(document, operand);
  const layer = operand.kind !== 'file' && document.tab === 'compare' ? document.judgedLayer : undefined;
  return file && inLayer({ source: shownSourceOf(document, file), steps: file.assume ? [file.assume] : [] }, layer);
}

export function recipeOf(document: Document, pane: Pane, within: string[] = []): Recipe | undefined {
  const resolve = (operand: Operand): Recipe | undefined => operandRecipe(document, operand, [...within, pane.id]);
  const steps: Step[] = [];
  for (const { step } of pane.steps.filter(({ bypassed }) => !bypassed)) {
    if (step.op !== 'difference') steps.push(step);
    else {
      const reference = resolve(step.against);
      if (!reference) return undefined;
      steps.push({ op: 'difference', reference, signed: step.signed });
    }
  }
  const input = resolve(pane.input);
  return input && withSteps(input, ...steps);
}

/** The recipe of the image that goes into one of a pane's steps. */
export const recipeBefore = (document: Document, pane: Pane, index: number): Recipe | undefined =>
  recipeOf(document, { ...pane, steps: pane.steps.slice(0, index) });

/** The pane's own last resize, or else the first resize of any pane that starts from the image which it shows. */
export function resizeFor(document: Document, pane: Pane): { pane: Pane; index: number } | undefined {
  const resizesOf = (owner: Pane): { pane: Pane; index: number }[] =>
    owner.steps.flatMap(({ step, bypassed }, index) =>
      step.op === 'resize' && !bypassed ? { pane: owner, index } : [],
    );
  const shown = recipeOf(document, pane);
  const startsFromShown = (input: Recipe | undefined): boolean =>
    JSON.stringify({ source: input?.source, steps: input?.steps.slice(0, shown?.steps.length) }) ===
    JSON.stringify(shown);
  return (
    resizesOf(pane).at(-1) ??
    arrangementOf(document)
      .panes.flatMap(resizesOf)
      .find((resize) => startsFromShown(recipeBefore(document, resize.pane, resize.index)))
  );
}

/** What a pane's own image is made from, and so not its overlay. */
export const operandsOf = (pane: Pane): Operand[] => [
  pane.input,
  ...pane.steps.flatMap(({ step }) => (step.op === 'difference' ? [step.against] : [])),
];

/** The panes that a pane's image has come through, itself last. */
export function lineOf(document: Document, pane: Pane, later: Pane[] = []): Pane[] {
  const line = [pane, ...later];
  const earlier = pane.input.kind === 'pane' && paneOf(document, pane.input.id);
  return earlier && !line.includes(earlier) ? lineOf(document, earlier, line) : line;
}

/** The listed file that an operand stands for. A check's sides are not listed. */
export function operandFile(document: Document, operand: Operand): OpenFile | undefined {
  if (operand.kind === 'file') return fileOf(document, operand.id);
  if (operand.kind !== 'current' && operand.kind !== 'reference') return undefined;
  return document.tab === 'review' ? undefined : fileOf(document, document[operand.kind]);
}

export function dependsOn(document: Document, pane: Pane, id: string, seen: string[] = []): boolean {
  const through = (operand: Operand): boolean => {
    const next = operand.kind === 'pane' && !seen.includes(operand.id) && paneOf(document, operand.id);
    return Boolean(next && dependsOn(document, next, id, [...seen, pane.id]));
  };
  return pane.id === id || operandsOf(pane).some(through);
}

export interface Comparison {
  actual: Recipe;
  reference: Recipe;
}

export const isDifference = ({ step, bypassed }: PaneStep): boolean => step.op === 'difference' && !bypassed;

/** The two sides of a pane's last difference, or else the pane and its overlay. */
export function comparisonIn(document: Document, pane: Pane): Comparison | undefined {
  const index = pane.steps.findLastIndex(isDifference);
  const last = pane.steps[index]?.step;
  const against =
    last?.op === 'difference' ? last.against : pane.overlay?.mode === 'labels' ? undefined : pane.overlay?.against;
  const actual = last ? recipeBefore(document, pane, index) : recipeOf(document, pane);
  const reference = against && operandRecipe(document, against);
  return actual && reference && { actual, reference };
}

/** The pane whose comparison the figures are about: the active one, or else the first that compares. */
export const comparingPane = (document: Document): Pane | undefined =>
  [activePaneOf(document), ...arrangementOf(document).panes].find((pane) => comparisonIn(document, pane));

export function comparisonOf(document: Document): Comparison | undefined {
  const pane = comparingPane(document);
  return pane && comparisonIn(document, pane);
}

export function maskRecipe(document: Document): Recipe | undefined {
  const { mask } = scopeOf(document);
  if (mask && document.tab !== 'review' && mask === document.madeMask?.id) return document.madeMask.recipe;
  return mask ? operandRecipe(document, { kind: 'file', id: mask }) : shownCheckOf(document)?.check.mask;
}

function withSidesSwapped(document: Document): Document {
  return produce(document, (draft) => {
    const check = shownCheckOf(draft)?.check;
    if (check) [check.actual, check.reference] = [check.reference, check.actual];
    else [draft.current, draft.reference] = [draft.reference, draft.current];
  });
}

/** What a pane shows while the flip key is held: no labels, its overlay, the pair's other side, or its own steps on the other file. */
function flippedRecipe(document: Document, pane: Pane): Recipe | undefined {
  if (pane.overlay?.mode === 'labels') return recipeOf(document, pane);
  if (pane.overlay) return operandRecipe(document, pane.overlay.against);
  const other = otherSideOf(document, pane);
  if (other) return recipeOf(document, other);
  if (pane.steps.some(isDifference)) return undefined;
  return recipeOf(withSidesSwapped(document), pane);
}

const AS_LABELS: Step = { op: 'assume', kind: 'labels' };

/** What a pane draws. */
export interface Picture {
  recipe: Recipe;
  overlay?: Recipe | undefined;
  /** Where the overlay is of labels, which have a display of their own. */
  labels?: Display | undefined;
  display: Display;
  flipped?: boolean;
}

export function pictureOf(document: Document, paneId: string, flipping: boolean): Picture | undefined {
  const pane = paneOf(document, paneId);
  if (!pane) return undefined;
  const { display, overlay } = pane;
  const other = flipping && flippedRecipe(document, pane);
  if (other) return { recipe: other, display, flipped: true };
  const recipe = recipeOf(document, pane);
  const over = overlay && operandRecipe(document, overlay.against);
  if (overlay?.mode !== 'labels') return recipe && { recipe, display, overlay: over };
  const labels = displaySchema.parse({ opacity: overlay.amount, outlines: display.outlines });
  return recipe && { recipe, display, overlay: over && withSteps(over, AS_LABELS), labels };
}
