import { dirname, join } from 'node:path';
import { addCheck } from '../../checks/suite/add-check.ts';
import { fileOf, filesOf } from '../../model/checks/results.ts';
import { placesOf, type reviewSchemas, type Target } from '../../model/checks/review.ts';
import { UserError } from '../../model/errors.ts';
import type { Call } from '../../model/messages.ts';
import type { Handlers } from '../calls.ts';
import type { Client } from '../client.ts';
import type { OpenQuestion } from '../host.ts';
import { withExtension } from '../saving.ts';
import { Review } from './review.ts';

const SUITE_FILTER = { name: 'Planescope suite', extensions: ['json'] };

async function chooseChecks({ host, access }: Client, { kind }: Call<'chooseChecks'>): Promise<Target | null> {
  async function ask(question: OpenQuestion): Promise<{ path: string } | undefined> {
    const [path] = await host.chooseToOpen(question);
    if (path === undefined) return undefined;
    access.grant([path]);
    return { path };
  }

  if (kind === 'suite') {
    const suite = await ask({ title: 'Open a suite', kind: 'file', filters: [SUITE_FILTER] });
    return suite ? { suite } : null;
  }
  const actual = await ask({ title: 'First, the folder of actual images', kind: 'folder' });
  if (!actual) return null;
  const near = dirname(actual.path);
  const baseline = await ask({ title: 'Now the folder of baselines', kind: 'folder', mayCreate: true, near });
  return baseline ? { actual, baseline } : null;
}

function followReview(client: Client, { review: id, ...focus }: Call<'followReview'>): void {
  const { access, reviews, lastUsed } = client;
  access.check(placesOf(focus.target));
  if ('suite' in focus.target) lastUsed.suite = focus.target.suite.path;
  const review =
    reviews.get(id) ?? new Review(client, (change) => client.emit('reviewChanged', { review: id, change }));
  reviews.set(id, review);
  review.follow(focus);
}

/** A file that exists is added to, so nobody is asked about replacing it. */
async function chooseSuite({ host, lastUsed }: Client, baseline: string): Promise<string | undefined> {
  const typed = await host.chooseToSave({
    title: 'Add the check to a suite',
    button: 'Add',
    filters: [SUITE_FILTER],
    suggested: lastUsed.suite ?? join(dirname(baseline), 'suite.json'),
  });
  return typed && withExtension(typed, SUITE_FILTER.extensions);
}

async function saveCheck(client: Client, { name, comparison, again }: Call<'saveCheck'>): Promise<string | null> {
  const { access, lastUsed } = client;
  // Reviewing the suite later opens whatever it names.
  access.check(filesOf(comparison));
  const path = (again && lastUsed.chosenSuite) || (await chooseSuite(client, fileOf(comparison.reference)));
  if (!path) return null;
  lastUsed.chosenSuite = path;
  await addCheck(path, name, comparison);
  access.grant([path]);
  lastUsed.suite = path;
  return path;
}

function reviewOf({ reviews }: Client, id: number): Review {
  const review = reviews.get(id);
  if (!review) throw new UserError('invalid', 'That review is not open.');
  return review;
}

/** A suite may come from someone else, so only the user, and not the page, can widen where it writes. */
async function allowApprovals(client: Client, { review: id, folder }: Call<'allowApprovals'>): Promise<boolean> {
  const review = reviewOf(client, id);
  const detail = 'It lies outside the folder under review. Approvals will replace or delete files there.';
  const allowed = await client.host.confirm({ text: `Allow approvals in ${folder}?`, detail, button: 'Allow' });
  if (allowed) review.allow(folder);
  return allowed;
}

export const REVIEW_HANDLERS: Handlers<keyof typeof reviewSchemas> = {
  chooseChecks,
  followReview,
  saveCheck,
  allowApprovals,
  closeReview: (client, { review }) => client.closeReview(review),
  stopReview: (client, { review }) => reviewOf(client, review).stop(),
  runReview: (client, { review }) => reviewOf(client, review).run(),
  approveCheck: (client, { review, name, stamp, prune }) => reviewOf(client, review).approve(name, stamp, prune),
  undoApproval: (client, { review }) => reviewOf(client, review).undo(),
};
