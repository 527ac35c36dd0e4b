import { TABS, type Tab } from '../../app/model/workspace.ts';
import { type Command, section } from '../parts/commands/command.ts';
import { canUndoApproval, isApprovalLatest, undoApproval } from '../review/index.ts';
import { switchPreset } from '../state/arrangements.ts';
import { history, showTab, useDocument } from '../state/document.ts';
import { titleOf } from '../state/labels.ts';
import { PRESETS } from '../state/presets.ts';
import { notify, useSession } from '../state/session.ts';
import { label } from '../ui/names.ts';

const DIGITS: Record<Tab, number> = { planes: 1, resize: 2, distance: 3, compare: 4, review: 5, view: 6 };

const workspaces = TABS.map((tab) => ({
  id: `show-${tab}`,
  label: `${label(tab)} workspace`,
  keys: `$mod+Digit${DIGITS[tab]}`,
  checked: () => useDocument.getState().tab === tab,
  run: () => showTab(tab),
}));

const presets = TABS.filter((tab) => PRESETS[tab].length > 1).flatMap((tab) =>
  PRESETS[tab].map((preset) => ({
    id: `arrange-${preset.id}`,
    label: `${label(tab)}: ${preset.label}`,
    keywords: () => preset.panes.map(titleOf),
    run: () => switchPreset(tab, preset.id),
  })),
);

/** The workspace stays, so a change in another one would pass unseen. */
function travel(way: 'undo' | 'redo'): void {
  const before = useDocument.getState();
  history.getState()[way]();
  const changed = TABS.filter((tab) => useDocument.getState().arrangements[tab] !== before.arrangements[tab]);
  if (changed[0] && !changed.includes(before.tab)) {
    notify(`${way === 'undo' ? 'Undone' : 'Redone'} in the ${label(changed[0])} workspace.`);
  }
}

export const GENERAL_COMMANDS: Command[] = [
  ...section('Edit', 'history', [
    {
      id: 'undo',
      label: 'Undo',
      keys: '$mod+KeyZ',
      enabled: () => (isApprovalLatest() ? canUndoApproval() : history.getState().pastStates.length > 0),
      run: () => (isApprovalLatest() ? undoApproval() : travel('undo')),
    },
    {
      id: 'redo',
      label: 'Redo',
      keys: '$mod+Shift+KeyZ',
      otherKeys: ['$mod+KeyY'],
      enabled: () => history.getState().futureStates.length > 0,
      run: () => travel('redo'),
    },
  ]),
  ...section('Go', 'workspaces', workspaces),
  ...section('Go', 'presets', presets),
  ...section('Help', 'help', [
    {
      id: 'palette',
      label: 'Search commands',
      keys: '$mod+KeyK',
      otherKeys: ['$mod+Shift+KeyP'],
      run: () => useSession.setState({ dialog: 'palette' }),
    },
    {
      id: 'shortcuts',
      label: 'Keyboard shortcuts',
      keys: '?',
      otherKeys: ['F1'],
      run: () => useSession.setState({ dialog: 'shortcuts' }),
    },
  ]),
];
