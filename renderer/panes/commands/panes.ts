import type { Pane } from '../../../app/model/workspace.ts';
import { type Command, section } from '../../parts/commands/command.ts';
import { applyPreset } from '../../state/arrangements.ts';
import { closePane } from '../../state/closing.ts';
import { activePane, arrangementOf, useDocument } from '../../state/document.ts';
import { activate, addPane, canAddPane, duplicatePane, toggleMaximised } from '../../state/panes.ts';
import { toggleLinked } from '../../state/view/navigate.ts';

const panes = (): Pane[] => arrangementOf(useDocument.getState()).panes;

function activateNeighbour(by: number): void {
  const next = panes().at((panes().indexOf(activePane()) + by) % panes().length);
  if (next) activate(next.id);
}

function resetArrangement(): void {
  const document = useDocument.getState();
  applyPreset(document.tab, arrangementOf(document).preset);
}

export const PANE_COMMANDS: Command[] = [
  ...section('Pane', 'panes', [
    { id: 'add-pane', label: 'Add pane', keys: '$mod+KeyT', enabled: canAddPane, run: () => addPane() },
    {
      id: 'duplicate-pane',
      label: 'Duplicate pane',
      keys: '$mod+KeyD',
      enabled: canAddPane,
      run: () => duplicatePane(activePane()),
    },
    {
      id: 'maximise-pane',
      label: 'Maximise pane',
      keys: '$mod+Enter',
      checked: () => arrangementOf(useDocument.getState()).maximised !== undefined,
      run: () => toggleMaximised(activePane().id),
    },
    {
      id: 'link-pane',
      label: 'Link the view',
      keys: '$mod+KeyL',
      checked: () => activePane().linked,
      run: () => toggleLinked(activePane()),
    },
    {
      id: 'close-pane',
      label: 'Close pane',
      keys: '$mod+KeyW',
      enabled: () => panes().length > 1,
      run: () => closePane(activePane()),
    },
    { id: 'reset-panes', label: 'Reset all panes', run: resetArrangement },
  ]),
  ...section('Go', 'panes', [
    { id: 'next-pane', label: 'Next pane', keys: 'BracketRight', run: () => activateNeighbour(1) },
    { id: 'previous-pane', label: 'Previous pane', keys: 'BracketLeft', run: () => activateNeighbour(-1) },
  ]),
];
