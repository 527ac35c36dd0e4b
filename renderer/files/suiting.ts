// Shows files in the arrangement that suits them, once their samples have said what they are.
import type { ImageInfo } from '../../app/model/image.ts';
import type { Document, Operand } from '../../app/model/workspace.ts';
import { TABS } from '../../app/model/workspace.ts';
import { query } from '../host/bridge.ts';
import { switchPreset } from '../state/arrangements.ts';
import { edit, showTab, useDocument, withoutUndo } from '../state/document.ts';
import { CURRENT, PRESETS, REFERENCE } from '../state/presets.ts';
import { operandRecipe } from '../state/recipes.ts';
import { distancePresetFor, liesOver } from '../state/suiting.ts';

/** A file that cannot be read shows its own error in a pane. */
async function imageOf(operand: Operand): Promise<ImageInfo | undefined> {
  const recipe = operandRecipe(useDocument.getState(), operand);
  return recipe && query('describe', { recipe, measured: true }).catch(() => undefined);
}

/** For files that have just been opened: labels that came with their photo lie over it. */
export async function showLabelsOverPhoto(opened: number): Promise<void> {
  if (opened === 0) return;
  const before = useDocument.getState();
  if (before.arrangements.view.preset === 'labels') {
    withoutUndo(() => {
      switchPreset('view', PRESETS.view[0].id);
      showTab(before.tab);
    });
  }
  if (opened !== 2) return;
  const [first, second] = await Promise.all([imageOf(CURRENT), imageOf(REFERENCE)]);
  const { current, reference, tab } = useDocument.getState();
  if (!first || !second || current !== before.current || reference !== before.reference || tab !== before.tab) return;
  const swapped = liesOver(first, second);
  if (!swapped && !liesOver(second, first)) return;
  withoutUndo(() => {
    if (swapped) edit((document) => Object.assign(document, { current: reference, reference: current }));
    switchPreset('view', 'labels');
  });
}

function subjectOf(document: Document): string {
  const file = document.files.find(({ id }) => id === document.current);
  return JSON.stringify([file?.source, file?.assume?.kind]);
}

/** Once for each file, so that the user can still choose another arrangement. A saved workspace stays as it was. */
export function examineDistanceFields(): void {
  let suited: string | undefined;
  useDocument.subscribe(async (now, before) => {
    if (now.tab !== 'distance' || subjectOf(now) === suited) return;
    suited = subjectOf(now);
    if (TABS.every((tab) => now.arrangements[tab] !== before.arrangements[tab])) return;
    const image = await imageOf(CURRENT);
    const later = useDocument.getState();
    if (!image || later.tab !== 'distance' || subjectOf(later) !== subjectOf(now)) return;
    withoutUndo(() => switchPreset('distance', distancePresetFor(image, later.arrangements.distance.preset)));
  });
}
