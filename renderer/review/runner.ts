// Keeps the service's review in step with the document, and the list in step with that review.
import type { Focus, Target } from '../../app/model/checks/review.ts';
import { problemOf } from '../../app/model/errors.ts';
import type { Document } from '../../app/model/workspace.ts';
import { on, request } from '../host/bridge.ts';
import { history, useDocument } from '../state/document.ts';
import { NO_CHECKS, useChecks, withChange } from './checks.ts';
import { followResults, shownNameOf } from './selection.ts';

export const lastEdit = (): unknown => history.getState().pastStates.at(-1);

/** For calls about the open review. */
export const openReview = (): { review: number } => ({ review: useChecks.getState().review });

const focusOf = (document: Document): Focus | undefined =>
  document.review && {
    target: document.review.target,
    visible: document.tab === 'review',
    selected: shownNameOf(document),
  };

/** With another tolerance or mask it is still the same review, whose approvals can be undone. */
const identityOf = (target: Target | undefined): string =>
  JSON.stringify(target && ('suite' in target ? target.suite : [target.actual, target.baseline]));

function follow(focus: Focus | undefined, before: Focus | undefined): void {
  if (identityOf(focus?.target) !== identityOf(before?.target)) {
    if (before) void request('closeReview', openReview());
    useChecks.setState(({ review }) => ({ ...NO_CHECKS, review: review + 1 }), true);
  }
  if (!focus) return;
  const { review } = openReview();
  request('followReview', { review, ...focus }).catch((error: unknown) => {
    if (review === openReview().review) useChecks.setState({ problem: problemOf(error) });
  });
}

/** The document names the target, so opening, undo and a restart all start a run in the same way. */
export function followTarget(): void {
  on('reviewChanged', ({ review, change }) => {
    if (review !== openReview().review) return;
    useChecks.setState((checks) => withChange(checks, change, lastEdit()));
    followResults();
  });
  let followed: Focus | undefined;
  useDocument.subscribe((now, before) => {
    if (now.review === before.review && now.tab === before.tab) return;
    const [focus, last] = [focusOf(now), followed];
    followed = focus;
    if (JSON.stringify(focus) !== JSON.stringify(last)) follow(focus, last);
    // Undo can bring back a check as it was before its files changed.
    queueMicrotask(followResults);
  });
}
