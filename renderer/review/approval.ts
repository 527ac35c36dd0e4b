// Replacing and deleting baselines, and taking that back.
import type { Status } from '../../app/model/checks/results.ts';
import { CHANGED_SINCE_APPROVAL } from '../../app/model/checks/review.ts';
import { sourcesOf } from '../../app/model/recipe.ts';
import { request } from '../host/bridge.ts';
import { history, useDocument } from '../state/document.ts';
import { notify } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { type Approval, type Entry, entryNamed, useChecks } from './checks.ts';
import { currentRunner } from './runner.ts';
import { nextToReview, select, shownEntry } from './selection.ts';

/** Only a file that has been on screen can become a baseline. */
function isDrawn({ check }: Entry): boolean {
  const drawn = Object.values(useShown.getState()).flatMap((shown) => (shown ? sourcesOf(shown.recipe) : []));
  return drawn.some(({ path }) => path === check.actual.source.path);
}

export function canApprove(...statuses: Status[]): boolean {
  const entry = shownEntry();
  if (!entry?.result || useChecks.getState().writing || !statuses.includes(entry.result.status)) return false;
  return entry.result.status === 'missing' || isDrawn(entry);
}

const lastEdit = (): unknown => history.getState().pastStates.at(-1);

export function canUndoApproval(): boolean {
  const { approvals, writing } = useChecks.getState();
  return useDocument.getState().tab === 'review' && approvals.length > 0 && !writing;
}

/** Whether the ordinary Undo should take back an approval, because nothing has been edited since. */
export function isApprovalLatest(): boolean {
  const latest = useChecks.getState().approvals.at(-1);
  return useDocument.getState().tab === 'review' && latest !== undefined && latest.lastEdit === lastEdit();
}

/** Whether or not the change succeeds, the list and the panes then show the files as they are. */
async function changeBaseline(name: string, change: () => Promise<void>): Promise<void> {
  useChecks.setState({ writing: true });
  try {
    await change();
  } finally {
    await currentRunner()?.poll();
    await currentRunner()?.runNow(name);
    useChecks.setState({ writing: false });
  }
}

/** With `prune`, the baseline of a missing check is deleted. */
export function approve(prune: boolean): Promise<void> {
  const { name, reference } = (shownEntry() as Entry).check;
  return changeBaseline(name, async () => {
    await request('approveCheck', { name, prune });
    const approval = { name, baseline: reference.source.path, lastEdit: lastEdit() };
    useChecks.setState(({ approvals }) => ({ approvals: [...approvals, approval] }));
    notify(`${prune ? 'Deleted the baseline of' : 'Approved'} ${name}. U takes it back.`);
    if (shownEntry()?.check.name === name) select(nextToReview(1));
  });
}

export async function undoApproval(): Promise<void> {
  const { approvals } = useChecks.getState();
  const { name, baseline } = approvals.at(-1) as Approval;
  await changeBaseline(name, async () => {
    const forget = (): void => useChecks.setState({ approvals: approvals.slice(0, -1) });
    await request('undoApproval', {}).then(forget, (error: Error) => {
      // The host gives up on a baseline that has changed since, but tries again after any other failure.
      if (error.message.includes(CHANGED_SINCE_APPROVAL)) forget();
      throw error;
    });
    notify(`${baseline} is as it was before the approval.`);
  });
  select(entryNamed(useChecks.getState(), name));
}
