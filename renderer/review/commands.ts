import { request } from '../host/bridge.ts';
import { type Behaviour, type Command, section } from '../parts/commands/command.ts';
import { shownCheckOf, useDocument } from '../state/document.ts';
import { comparisonOf } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import { approve, canApprove, canUndoApproval, undoApproval } from './approval.ts';
import { type Entry, isRunning, useChecks } from './checks.ts';
import { correctionOf } from './correction.ts';
import { showFrame, shownFrame, stepRegions, toggleCorrected, useFindings } from './findings.ts';
import { chooseTarget, closeReview, foldersOf, openInCompare, swapFolders } from './opening.ts';
import { openReview } from './runner.ts';
import { neighbour, nextToReview, select, shownEntry } from './selection.ts';

const reviewing = (): boolean => useDocument.getState().tab === 'review';
const hasTarget = (): boolean => reviewing() && useDocument.getState().review !== undefined;
const isCorrected = (): boolean => correctionOf(useDocument.getState()) !== undefined;

const running = (): boolean => isRunning(useChecks.getState());

const goToCheck = (pick: () => Entry | undefined): Behaviour => ({
  enabled: () => reviewing() && pick() !== undefined,
  run: () => select(pick()),
});

const goToRegion = (by: 1 | -1): Behaviour => ({
  enabled: () => Boolean(useFindings.getState().verdict?.regions.length),
  run: () => stepRegions(by),
});

function goToFrame(by: 1 | -1): Behaviour {
  const exists = (frame: number): boolean => Boolean(shownEntry()?.result?.verdict?.sequence?.frames[frame]);
  return { enabled: () => reviewing() && exists(shownFrame() + by), run: () => showFrame(shownFrame() + by) };
}

export const REVIEW_COMMANDS: Command[] = [
  ...section('Review', 'review', [
    { id: 'review-folders', label: 'Review two folders…', run: () => chooseTarget('folders') },
    { id: 'review-suite', label: 'Review a suite…', run: () => chooseTarget('suite') },
    {
      id: 'swap-folders',
      label: 'Swap the actual and baseline folders',
      enabled: () => reviewing() && foldersOf(useDocument.getState()) !== undefined,
      run: swapFolders,
    },
    {
      id: 'folder-settings',
      label: 'Tolerance and mask for every check…',
      enabled: () => reviewing() && foldersOf(useDocument.getState()) !== undefined,
      run: () => useSession.setState({ dialog: 'folder-settings' }),
    },
    {
      id: 'run-checks',
      label: 'Run the checks',
      keys: 'F5',
      enabled: () => hasTarget() && !running(),
      run: () => request('runReview', openReview()),
    },
    { id: 'stop-checks', label: 'Cancel the run', enabled: running, run: () => request('stopReview', openReview()) },
    {
      id: 'check-to-compare',
      label: "Open the check's files in Compare",
      enabled: () => shownCheckOf(useDocument.getState()) !== undefined,
      run: openInCompare,
    },
    { id: 'close-review', label: 'Close the review', enabled: hasTarget, run: closeReview },
  ]),
  ...section('Review', 'checks', [
    {
      id: 'approve',
      label: 'Approve as the baseline',
      keys: 'KeyA',
      once: true,
      enabled: () => canApprove(false),
      run: () => approve(false),
    },
    {
      id: 'prune',
      label: 'Delete the baseline',
      keys: 'Delete',
      once: true,
      enabled: () => canApprove(true),
      run: () => approve(true),
    },
    {
      id: 'undo-approval',
      label: 'Undo the last approval',
      keys: 'KeyU',
      once: true,
      enabled: canUndoApproval,
      run: undoApproval,
    },
    {
      id: 'save-check',
      label: 'Save the comparison as a check…',
      keys: 'KeyS',
      enabled: () => comparisonOf(useDocument.getState()) !== undefined,
      run: () => useSession.setState({ dialog: 'save-check' }),
    },
  ]),
  ...section('View', 'compare', [
    {
      id: 'corrected',
      label: 'Show the corrected pair',
      keys: 'KeyO',
      enabled: () => isCorrected() || Boolean(useFindings.getState().explanations?.length),
      checked: isCorrected,
      run: toggleCorrected,
    },
  ]),
  ...section('Review', 'going', [
    { id: 'previous-check', label: 'Previous check', keys: 'ArrowUp', ...goToCheck(() => neighbour(-1)) },
    { id: 'next-check', label: 'Next check', keys: 'ArrowDown', ...goToCheck(() => neighbour(1)) },
    {
      id: 'previous-failure',
      label: 'Previous check that did not pass',
      keys: 'KeyK',
      ...goToCheck(() => nextToReview(-1)),
    },
    { id: 'next-failure', label: 'Next check that did not pass', keys: 'KeyJ', ...goToCheck(() => nextToReview(1)) },
    { id: 'previous-check-frame', label: "The check's previous frame", keys: 'ArrowLeft', ...goToFrame(-1) },
    { id: 'next-check-frame', label: "The check's next frame", keys: 'ArrowRight', ...goToFrame(1) },
    { id: 'previous-region', label: 'Previous changed region', keys: 'Comma', ...goToRegion(-1) },
    { id: 'next-region', label: 'Next changed region', keys: 'Period', ...goToRegion(1) },
  ]),
];
