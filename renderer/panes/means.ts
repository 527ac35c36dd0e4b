// How remedies are carried out on a pane's recipe.

import { castDraft } from 'immer';
import { type OptionsOf, type StepName, step } from '../../app/model/steps.ts';
import type { Document, Pane } from '../../app/model/workspace.ts';
import { meansFor } from '../parts/assuming.ts';
import type { Means } from '../parts/notices.ts';
import { knownStage } from '../parts/stages.ts';
import { useDocument } from '../state/document.ts';
import { assumeOfFile } from '../state/files.ts';
import { editPane } from '../state/panes.ts';
import { comparisonIn, isDifference, lineOf, operandFile, recipeBefore } from '../state/recipes.ts';
import { addStep, changeStep } from '../state/steps.ts';

/** Of the steps of one kind that a pane's image has come through: the first that cannot run, or else the last. */
function faultyStep(document: Document, pane: Pane, op: StepName): { id: string; index: number } | undefined {
  const steps = lineOf(document, pane).flatMap((owner) =>
    owner.steps.flatMap(({ step, bypassed }, index) => {
      const recipe = step.op === op && !bypassed && recipeBefore(document, owner, index + 1);
      return recipe ? { id: owner.id, index, runs: knownStage(recipe) !== undefined } : [];
    }),
  );
  return steps.find(({ runs }) => !runs) ?? steps.at(-1);
}

/** Of the file that a pane's image comes from, for every pane. A source that is not listed gets a step. */
export function assumeFor(pane: Pane, settings: OptionsOf<'assume'>): void {
  const document = useDocument.getState();
  const [first = pane] = lineOf(document, pane);
  const file = operandFile(document, first.input);
  const own = first.steps.findLastIndex(({ step, bypassed }) => step.op === 'assume' && !bypassed);
  if (own === 0) changeStep(first.id, own, settings);
  else if (file) assumeOfFile(file.id, settings);
  else editPane(first.id, ({ steps }) => steps.unshift(castDraft({ step: step('assume', settings) })));
}

export function meansOf(pane: Pane): Means {
  const document = useDocument.getState();
  return {
    assume:
      ({ settings }) =>
      () =>
        assumeFor(pane, settings),
    'change-step'({ op, settings }) {
      const faulty = faultyStep(document, pane, op);
      return faulty && (() => changeStep(faulty.id, faulty.index, settings));
    },
    'add-step': (remedy) => () => addStep(pane.id, remedy.step),
  };
}

/** A difference's notes may be about either of its sides. */
export function meansOfNotes(pane: Pane): Means {
  const pair = pane.steps.some(isDifference) && comparisonIn(useDocument.getState(), pane);
  if (!pair) return meansOf(pane);
  const { assume: _assume, ...others } = meansOf(pane);
  return { ...others, ...meansFor(pair) };
}
