// How remedies are carried out on a pane's recipe.

import { castDraft } from 'immer';
import { type StepName, step } from '../../app/model/steps.ts';
import type { Document, Pane } from '../../app/model/workspace.ts';
import type { Means } from '../parts/notices.ts';
import { knownStage } from '../parts/stages.ts';
import { useDocument } from '../state/document.ts';
import { assumeOfFile } from '../state/files.ts';
import { editPane } from '../state/panes.ts';
import { lineOf, operandFile, recipeBefore } from '../state/recipes.ts';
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

export function meansOf(pane: Pane): Means {
  const document = useDocument.getState();
  return {
    assume({ settings }) {
      const [first = pane] = lineOf(document, pane);
      const file = operandFile(document, first.input);
      if (file) return () => assumeOfFile(file.id, settings);
      return () => editPane(first.id, ({ steps }) => steps.unshift(castDraft({ step: step('assume', settings) })));
    },
    'change-step'({ op, settings }) {
      const faulty = faultyStep(document, pane, op);
      return faulty && (() => changeStep(faulty.id, faulty.index, settings));
    },
    'add-step': (remedy) => () => addStep(pane.id, remedy.step),
  };
}
