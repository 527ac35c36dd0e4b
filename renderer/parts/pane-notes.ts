import type { Note } from '../../app/model/notes.ts';
import { sourceId } from '../../app/model/source.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { arrangementOf, useDocument } from '../state/document.ts';
import { CURRENT } from '../state/presets.ts';
import { operandFile } from '../state/recipes.ts';
import { useRemarks } from '../state/remarks.ts';
import type { Stage } from '../state/stages.ts';
import { useViewing } from '../state/viewing.ts';

export interface PaneNote {
  note: Note;
  stage: Stage;
  /** The first pane whose own image has it. There is none if only an overlay has it. */
  pane: Pane | undefined;
  isOfAll: boolean;
}

/** The notes that stand under the panes, each once. */
export function usePaneNotes(): PaneNote[] {
  const [document, remarks] = [useDocument(), useRemarks()];
  const inspected = useViewing(({ showInspector }) => showInspector) && operandFile(document, CURRENT)?.source;
  const { panes } = arrangementOf(document);
  const stagesOf = ({ id }: Pane): Stage[] => remarks[id]?.stages ?? [];
  const stages = [
    ...panes.flatMap((pane) =>
      stagesOf(pane)
        .slice(0, 1)
        .map((stage) => ({ stage, pane })),
    ),
    ...panes.flatMap((pane) =>
      stagesOf(pane)
        .slice(1)
        .map((stage) => ({ stage, pane: undefined })),
    ),
  ];
  const found = new Map<string, PaneNote>();
  for (const { stage, pane } of stages) {
    for (const note of stage.image.notes) {
      // The inspector has a control for each thing that is assumed of the current file.
      const hasControl =
        note.code === 'assumed-coding' && inspected && sourceId(inspected) === sourceId(stage.recipe.source);
      if (hasControl || found.has(note.text)) continue;
      const isOfAll = stages.every((other) => other.stage.image.notes.some(({ text }) => text === note.text));
      found.set(note.text, { note, stage, pane, isOfAll });
    }
  }
  return [...found.values()];
}
