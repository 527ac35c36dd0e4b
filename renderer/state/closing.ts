// Closing a pane, such that those built on it go on following the files and the settings that it followed.

import { type Arrangement, allPanesOf, MAX_STEPS, type Operand, type Pane } from '../../app/model/workspace.ts';
import { arrangementOf, edit, useDocument } from './document.ts';
import { operandsOf } from './recipes.ts';

const names = (operand: Operand | undefined, { id }: Pane): boolean => operand?.kind === 'pane' && operand.id === id;

/** A pane that starts from it takes over its steps, where they can still be changed. */
function handOver(closing: Pane, pane: Pane): void {
  if (names(pane.input, closing) && closing.steps.length + pane.steps.length <= MAX_STEPS) {
    pane.input = closing.input;
    pane.steps = [...structuredClone(closing.steps), ...pane.steps];
  }
  if (closing.steps.length > 0) return;
  for (const holder of [pane.overlay, ...pane.steps.map(({ step }) => step)]) {
    if (holder && 'against' in holder && names(holder.against, closing)) holder.against = closing.input;
  }
}

/** Keeps only the closed panes that another is still compared with. */
function dropUnused(arrangement: Arrangement): void {
  const isUsed = (closed: Pane): boolean =>
    allPanesOf(arrangement).some((pane) =>
      [...operandsOf(pane), pane.overlay?.against].some((operand) => names(operand, closed)),
    );
  const used = arrangement.closed?.filter(isUsed) ?? [];
  const droppedAny = used.length < (arrangement.closed?.length ?? 0);
  arrangement.closed = used.length > 0 ? used : undefined;
  if (droppedAny) dropUnused(arrangement);
}

export function closePane({ id }: Pane): void {
  edit((document) => {
    const arrangement = arrangementOf(document);
    const index = arrangement.panes.findIndex((pane) => pane.id === id);
    if (index < 0 || arrangement.panes.length === 1) return;
    const closing = arrangementOf(useDocument.getState()).panes[index] as Pane;
    arrangement.panes.splice(index, 1);
    for (const pane of allPanesOf(arrangement)) handOver(closing, pane);
    arrangement.closed = [...(arrangement.closed ?? []), { ...closing, overlay: undefined }];
    dropUnused(arrangement);
    if (arrangement.active === id) arrangement.active = (arrangement.panes[Math.max(index - 1, 0)] as Pane).id;
    Object.assign(arrangement, { maximised: undefined, splits: {} });
  });
}
