// Which check the Review workspace shows.

import { type Document, type ReviewedCheck, reviewedCheckSchema } from '../../app/model/workspace.ts';
import { dropCorrection } from '../state/comparing.ts';
import { edit, useDocument, withoutUndo } from '../state/document.ts';
import { setCheckFrame } from '../state/frames.ts';
import { useSession } from '../state/session.ts';
import { fitAll } from '../state/viewing.ts';
import { type Entry, entryNamed, isRunning, needsReview, useChecks } from './checks.ts';
import { scopeFrom } from './comparison.ts';

export const shownNameOf = (document: Document): string | undefined => document.review?.shown?.check.name;
export const shownEntry = (): Entry | undefined =>
  entryNamed(useChecks.getState(), shownNameOf(useDocument.getState()));

/** The schema puts keys in one order, as they are after a restart. */
function reviewed({ check: { name, actual, reference, mask, options }, result, previous }: Entry): ReviewedCheck {
  const status = (result ?? previous)?.status;
  const sides = { ...(status !== 'missing' && { actual }), ...(status !== 'new' && { reference }) };
  return reviewedCheckSchema.parse({ name, ...sides, mask, options });
}

function show(entry: Entry | undefined): void {
  const check = entry && reviewed(entry);
  const frame = entry?.result?.verdict?.sequence?.worst;
  withoutUndo(() =>
    edit((document) => {
      Object.assign(document.review ?? {}, { shown: check && { check, scope: scopeFrom(check.options) } });
      setCheckFrame(document, frame);
      dropCorrection(document, document.arrangements.review);
    }),
  );
}

/** Shows a check whole and as its suite has it. Steps and display settings stay, to serve for the next check too. */
export function select(entry: Entry | undefined): void {
  if (!entry || entry.check.name === shownNameOf(useDocument.getState())) return;
  show(entry);
  useSession.setState({ region: undefined, pin: undefined, line: undefined });
  fitAll();
}

/** From no check, both directions lead to the first. */
export function neighbour(by: 1 | -1): Entry | undefined {
  const [{ entries }, shown] = [useChecks.getState(), shownEntry()];
  return entries[shown ? entries.indexOf(shown) + by : 0];
}

/** The next other check that needs attention, going round the end of the list. */
export function nextToReview(by: 1 | -1): Entry | undefined {
  const listed = useChecks.getState().entries;
  const entries = by > 0 ? listed : [...listed].reverse();
  const index = entries.indexOf(shownEntry() as Entry);
  return entries.slice(index + 1).find(needsReview) ?? entries.slice(0, Math.max(index, 0)).find(needsReview);
}

/** Keeps the shown check true to its files. With none, it shows the worst, once it is known which that is. */
export function followResults(): void {
  const checks = useChecks.getState();
  const { entries, problem, writing } = checks;
  if (entries.length === 0 && !problem) return;
  const [check, entry] = [useDocument.getState().review?.shown?.check, shownEntry()];
  if (entry) {
    if (entry.result && JSON.stringify(reviewed(entry)) !== JSON.stringify(check)) show(entry);
    return;
  }
  if (check) show(undefined);
  // An approval chooses the next check itself.
  if (!isRunning(checks) && !writing && useDocument.getState().tab === 'review') select(entries.find(needsReview));
}
