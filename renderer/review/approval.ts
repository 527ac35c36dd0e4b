// Replacing and deleting baselines, and taking that back.

import type { Approval } from '../../app/model/checks/review.ts';
import { problemOf } from '../../app/model/errors.ts';
import type { Call } from '../../app/model/messages.ts';
import { sourcesOf } from '../../app/model/recipe.ts';
import { sourceId } from '../../app/model/source.ts';
import { request } from '../host/bridge.ts';
import { notifyOf } from '../parts/notices.ts';
import { useDocument } from '../state/document.ts';
import { notify } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { type Entry, entryNamed, needsReview, useChecks } from './checks.ts';
import { correctionOf } from './correction.ts';
import { lastEdit, openReview } from './runner.ts';
import { nextToReview, select, shownEntry } from './selection.ts';

/** Only a file that has been on screen can become a baseline. */
function isDrawn({ check }: Entry): boolean {
  const drawn = Object.values(useShown.getState()).flatMap((shown) => (shown ? sourcesOf(shown.recipe) : []));
  return drawn.some((source) => sourceId(source) === sourceId(check.actual.source));
}

/** Why the shown check's baseline cannot be changed, if it cannot. */
export function obstacleToApproving(): string | undefined {
  const entry = shownEntry();
  if (useChecks.getState().writing) return 'Writing the baseline…';
  if (!entry?.result) return 'It can be approved once it is checked.';
  if (entry.result.status === 'passed') return 'It passes, so there is nothing to approve.';
  if (entry.result.status === 'missing') return undefined;
  if (correctionOf(useDocument.getState())) return 'To approve, go back to the pair as it is.';
  return isDrawn(entry) ? undefined : 'Only a file that a pane shows can be approved.';
}

/** With `prune`, whether its baseline can be deleted. */
export function canApprove(prune: boolean): boolean {
  const isMissing = shownEntry()?.result?.status === 'missing';
  return useDocument.getState().tab === 'review' && isMissing === prune && obstacleToApproving() === undefined;
}

export function canUndoApproval(): boolean {
  const { approvals, writing } = useChecks.getState();
  return useDocument.getState().tab === 'review' && approvals.length > 0 && !writing;
}

/** Whether the ordinary Undo should take back an approval, because nothing has been edited since. */
export function isApprovalLatest(): boolean {
  const latest = useChecks.getState().approvals.at(-1);
  return useDocument.getState().tab === 'review' && latest !== undefined && latest.lastEdit === lastEdit();
}

/** The service reports the list as it then is before it answers, whether or not the change succeeds. */
async function whileWriting(change: Promise<unknown>): Promise<void> {
  useChecks.setState({ writing: true });
  await change.finally(() => useChecks.setState({ writing: false }));
}

async function approveAsSeen(call: Call<'approveCheck'>): Promise<void> {
  const { review, name, prune } = call;
  // Once approved, the check will have moved down the list, or left it.
  const next = nextToReview(1)?.check.name;
  try {
    await whileWriting(request('approveCheck', call));
  } catch (error) {
    const allowAndRepeat = (folder: string) => async (): Promise<void> => {
      if (await request('allowApprovals', { review, folder })) await approveAsSeen(call);
    };
    return notifyOf(problemOf(error), { 'approve-within': ({ folder }) => allowAndRepeat(folder) });
  }
  if (review !== openReview().review) return;
  notify(`${prune ? 'Deleted the baseline of' : 'Approved'} ${name}. U takes it back.`);
  if ((shownEntry()?.check.name ?? name) !== name) return;
  const entry = entryNamed(useChecks.getState(), next);
  select(entry && needsReview(entry) ? entry : nextToReview(1));
}

/** With `prune`, the baseline of a missing check is deleted. */
export function approve(prune: boolean): Promise<void> {
  const { name, stamp } = (shownEntry() as Entry).check;
  return approveAsSeen({ ...openReview(), name, stamp, prune });
}

export async function undoApproval(): Promise<void> {
  const { review, approvals } = useChecks.getState();
  const { name, baseline } = approvals.at(-1) as Approval;
  await whileWriting(request('undoApproval', { review }));
  notify(`${baseline} is as it was before the approval.`);
  if (review === openReview().review) select(entryNamed(useChecks.getState(), name));
}
