// What a pane says while it lacks a file.

import { ImageOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Document, Operand, Pane } from '../../app/model/workspace.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { paneOf, shownCheckOf, useDocument } from '../state/document.ts';
import { titleOf } from '../state/labels.ts';
import { operandRecipe } from '../state/recipes.ts';

interface Lack {
  owner: Pane;
  setting: 'Input' | 'Against';
  operand: Operand;
}

/** The first operand that gives no image, followed back through the panes that it comes from. */
function lackOf(document: Document, owner: Pane, seen: string[] = []): Lack | undefined {
  const against = owner.steps.flatMap(({ step, bypassed }) =>
    step.op === 'difference' && !bypassed ? step.against : [],
  );
  const operand = [owner.input, ...against].find((each) => !operandRecipe(document, each));
  const earlier = operand?.kind === 'pane' && !seen.includes(operand.id) && paneOf(document, operand.id);
  if (earlier) return lackOf(document, earlier, [...seen, owner.id]);
  return operand && { owner, operand, setting: operand === owner.input ? 'Input' : 'Against' };
}

function adviceFor(document: Document, pane: Pane): { text: string; opens?: boolean } {
  const [lack, check] = [lackOf(document, pane), shownCheckOf(document)?.check];
  if (lack?.operand.kind === 'file') {
    const whose = lack.owner.id === pane.id ? 'This' : `The ${titleOf(lack.owner)}`;
    return { text: `${whose} pane's file has been closed. Choose another under ${lack.setting}, in the inspector.` };
  }
  if (check) return { text: check.actual ? 'There is no baseline yet.' : 'There is no actual file.' };
  if (document.files.length === 0) return { text: 'Open or drop an image.', opens: true };
  if (document.files.length === 1)
    return { text: 'No reference yet. Open a second file, and right-click it in the list.', opens: true };
  return { text: 'No reference yet. Right-click a file in the list to make it one.', opens: true };
}

export function Missing({ pane }: { pane: Pane }): ReactNode {
  const { text, opens } = adviceFor(useDocument(), pane);
  return (
    <div className="pane-message">
      <ImageOff />
      <p>{text}</p>
      {opens && <CommandButton id="open">Open…</CommandButton>}
    </div>
  );
}
