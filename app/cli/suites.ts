// The work of check, approve and merge.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { WHY_CPU } from '../checks/compare.ts';
import { DATA_FILE, PAGE_FILE, removeOldJunit, removeOldReport } from '../checks/report/stale.ts';
import { approve as approvePlan } from '../checks/suite/approve.ts';
import { removeOldDiffs, writeDiffIn } from '../checks/suite/diffs.ts';
import { isFolder } from '../checks/suite/listing.ts';
import { type Plan, planChecks } from '../checks/suite/plan.ts';
import { type RunOptions, runChecks } from '../checks/suite/run.ts';
import { digestOf, parseShard, takeShard, WHOLE } from '../checks/suite/shards.ts';
import {
  filesOf,
  namesByStatus,
  type Report,
  tally,
  type WordedResult,
  wordedResult,
  worstFirst,
} from '../model/checks/results.ts';
import type { Target } from '../model/checks/review.ts';
import { errorOf, messageOf, UserError } from '../model/errors.ts';
import { type Note, note } from '../model/notes.ts';
import { onCpu } from '../runtime/backend.ts';
import { together } from '../runtime/compute.ts';
import { isSameFile } from '../system/files.ts';
import { compareOptionsFrom } from './comparison-options.ts';
import { checkOutputs } from './files.ts';
import { withProgress } from './progress.ts';
import type { Options } from './schema-options.ts';
import type { Outcome, Run } from './verb.ts';
import { inWords } from './wording.ts';

interface SuiteOptions {
  report?: string;
  junit?: string;
  diff?: string;
  shard?: string;
  explain?: boolean;
  prune?: boolean;
  within?: string;
  raw?: string;
  referenceRaw?: string;
  frame?: number;
  layer?: string;
  axes?: string;
  mask?: string;
}

const loadReports = (): Promise<typeof import('../checks/report/index.ts')> => import('../checks/report/index.ts');

/** The suite or two folders that the arguments start with, and the arguments after them. */
async function targetOf(
  [first = '', ...rest]: string[],
  options: Options,
): Promise<{ target: Target; rest: string[] }> {
  const { raw, referenceRaw, frame, layer, axes, mask } = options as SuiteOptions;
  const compared = compareOptionsFrom(options);
  if (!(await isFolder(first))) {
    if ((raw ?? referenceRaw ?? frame ?? layer ?? axes ?? mask) === undefined && Object.keys(compared).length === 0) {
      return { target: { suite: { path: first } }, rest };
    }
    throw new UserError(
      'invalid',
      `${first} is no folder, and a suite takes its layouts, masks and tolerances from its own file.`,
    );
  }
  const [baseline, ...names] = rest;
  if (!baseline) throw new UserError('invalid', `${first} is a folder, so the folder of baselines must follow it.`);
  const folders = { actual: { path: first }, baseline: { path: baseline } };
  return {
    target: {
      ...folders,
      raw,
      referenceRaw,
      frame,
      layer,
      axes,
      mask: mask === undefined ? undefined : { path: mask },
      options: compared,
    },
    rest: names,
  };
}

function planFor({ compute, timed }: Run, target: Target): Promise<Plan> {
  compute.context.status = onCpu(WHY_CPU);
  return timed('readMs', () => planChecks(target));
}

function describe({ name, status, reasons, verdict }: WordedResult): string[] {
  const causes = verdict?.explanations.map(({ cause, summary }) => `Likely cause (${cause}): ${summary}`) ?? [];
  const details = [...reasons, ...causes, ...(verdict?.notes ?? [])];
  return details.length > 0 ? [`${status.padEnd(8)}${name}`, ...details.map((detail) => `          ${detail}`)] : [];
}

async function conclude({ timed }: Run, report: Report, { report: folder, junit }: SuiteOptions): Promise<Outcome> {
  await timed('writeMs', async () => {
    const { finishReport, writeJunit } = folder || junit ? await loadReports() : {};
    // Each is written even if the other cannot be.
    await together([folder && finishReport?.(folder, report), junit && writeJunit?.(junit, report)]);
  });
  const { results } = report;
  const names = namesByStatus(results);
  const lines = [...results.toSorted(worstFirst).flatMap(describe), tally(names)];
  if (folder) lines.push(`Report: ${join(folder, PAGE_FILE)}`);
  const differs = names.passed.length < results.length;
  return { json: { pass: !differs, ...names, results }, text: lines, differs };
}

/** `args` are the verb's, not yet parsed. A report that is about to be merged stays. */
export async function removeOldResults(args: string[], merging: boolean): Promise<void> {
  const options = {
    junit: { type: 'string' },
    report: { type: 'string' },
    help: { type: 'boolean', short: 'h' },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const { junit, report, help } = values;
  if (help) return;
  if (typeof junit === 'string') await removeOldJunit(junit);
  if (typeof report !== 'string') return;
  const isInput = merging && (await Promise.all(positionals.map((path) => isSameFile(path, report)))).includes(true);
  if (!isInput) await removeOldReport(report);
}

export async function check(run: Run, paths: string[], options: Options): Promise<Outcome> {
  const { report: folder, junit, diff, shard: part, explain } = options as SuiteOptions;
  const shard = part === undefined ? WHOLE : parseShard(part);
  const { target, rest } = await targetOf(paths, options);
  if (rest.length > 0)
    throw new UserError(
      'invalid',
      `check takes a suite file or two folders, but ${'suite' in target ? `${paths[0]} is no folder` : `${rest[0]} is a third`}.`,
    );
  const plan = await planFor(run, target);
  const checks = takeShard(plan.checks, shard);
  if (junit) await checkOutputs([junit], [plan.suite ?? [], plan.checks.flatMap(filesOf)].flat(), options);
  const reports = folder === undefined ? undefined : await loadReports();
  if (folder && reports) {
    await checkOutputs([join(folder, DATA_FILE)], plan.suite ? [plan.suite] : [], options);
    await reports.beginReport(folder);
  }
  if (diff) await removeOldDiffs(diff, checks, plan.checks);
  const notes: Note[] = [];
  // A picture only illustrates a verdict, so one that cannot be written stops nothing.
  const onEvidence: RunOptions['onEvidence'] = async (compute, { name }, evidence) => {
    const carryOn = (error: unknown): unknown =>
      notes.push(note('no-picture', `A picture of ${name} is missing. ${messageOf(error)}`, { name }));
    if (folder) await reports?.writePictures(compute, folder, name, evidence).catch(carryOn);
    if (diff) await writeDiffIn(diff, compute, name, evidence).catch(carryOn);
  };
  const running = {
    sources: run.evaluator.sources,
    explain: explain || Boolean(folder),
    onEvidence: folder || diff ? onEvidence : undefined,
  };
  const found = await withProgress(checks.length, (onResult) => runChecks(checks, { ...running, onResult }));
  const results = found.map((result) => wordedResult(result, inWords));
  return { ...(await conclude(run, { version: 1, digest: digestOf(plan.checks), shard, results }, options)), notes };
}

export async function merge(run: Run, folders: string[], options: Options): Promise<Outcome> {
  const { mergeReports } = await import('../checks/report/merge.ts');
  return conclude(
    run,
    await run.timed('readMs', () => mergeReports(folders, (options as SuiteOptions).report)),
    options,
  );
}

export async function approve(run: Run, paths: string[], options: Options): Promise<Outcome> {
  const { prune, within } = options as SuiteOptions;
  const { target, rest: names } = await targetOf(paths, options);
  const plan = await planFor(run, target);
  const approval = await withProgress(names.length || plan.checks.length, (onResult) =>
    approvePlan(plan, { names, prune, within, onResult, sources: run.evaluator.sources }),
  );
  const { approved, deleted, kept, refused } = approval;
  const done = `${approved.length} approved, ${deleted.length} deleted`;
  const [first] = refused;
  if (first) {
    const lines = refused.map(({ name, problem }) => `${name} was not approved: ${problem.text}`);
    const text = [...lines, ...(approved.length + deleted.length > 0 ? [`Of the others, ${done}.`] : [])].join(' ');
    throw errorOf({ ...first.problem, text });
  }
  const lines = [
    ...approved.map((name) => `approved ${name}`),
    ...deleted.map((name) => `deleted  ${name}`),
    ...kept.map((name) => `kept     ${name}: it has no actual file, and only --prune deletes a baseline`),
    done,
  ];
  return { json: { approved, deleted, kept }, text: lines };
}
