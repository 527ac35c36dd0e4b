// Turns a suite, or two folders, into pairs of files.
import { dirname, join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Check, fileOf, withFile } from '../../model/checks/results.ts';
import type { Target } from '../../model/checks/review.ts';
import { MAX_CHECKS, type SuiteEntry } from '../../model/checks/suite.ts';
import { UserError } from '../../model/errors.ts';
import { mapSources, type Recipe } from '../../model/recipe.ts';
import { readJsonText } from '../json-file.ts';
import { exists, isFolder, listFiles, mayBeImage } from './listing.ts';

export interface Plan {
  /** In order of name, and never empty. */
  checks: Check[];
  /** The folder that the user named. Baselines are written only inside it. */
  root: string;
  /** The suite file, which unlike two folders may come from someone else. */
  suite?: string;
  /** The folders and globs that have baselines, but no actual file at all. */
  emptyGroups: string[];
  /** The names of the checks that are a suite's entry of their own. */
  singles: Set<string>;
}

type Matcher = (path: string) => boolean;

const GLOB_OPTIONS = { dot: true, nocase: true };

/** What one entry of a suite, or one pair of folders, stands for. */
interface Expansion {
  checks: Check[];
  /** It is a folder or a glob. */
  isGroup: boolean;
  /** It is a group without any actual file. */
  isEmpty: boolean;
}

/** A check for each file that either of the two folders has. */
async function pairFolders(folders: Check, matches: (file: string, folders: string[]) => boolean): Promise<Expansion> {
  const [actual, baseline] = [fileOf(folders.actual), fileOf(folders.reference)];
  const files = await Promise.all([listFiles(actual, baseline), listFiles(baseline, actual)]);
  const wanted: Matcher = (file) => matches(file, [actual, baseline]);
  const checks = [...new Set(files.flat())].filter(wanted).map((file) => ({
    ...folders,
    name: posix.join(folders.name, file),
    actual: withFile(folders.actual, join(actual, file)),
    reference: withFile(folders.reference, join(baseline, file)),
  }));
  return { checks, isGroup: true, isEmpty: !files[0].some(wanted) };
}

/** `root` is the suite's folder. */
export async function expandEntry(entry: SuiteEntry, root: string): Promise<Expansion> {
  const { name, actual, baseline, mask, exclude, raw, ...options } = entry;
  const written = fileOf(actual);
  const scanned = picomatch.scan(written);
  const isGlob = /[*?{]/.test(scanned.glob) && !(await exists(resolve(root, written)));
  const { base, glob } = isGlob ? scanned : { base: written, glob: '' };
  const located = (recipe: Recipe): Recipe =>
    mapSources(recipe, (source) => ({ ...source, path: resolve(root, source.path) }));
  const side = (recipe: Recipe): Recipe => {
    const given = fileOf(recipe);
    const path = given.endsWith(glob) ? given.slice(0, given.length - glob.length) : given;
    return located({ ...recipe, source: { ...(raw && { raw }), ...recipe.source, path } });
  };
  const check = {
    name: name ?? base,
    actual: side(actual),
    reference: side(baseline),
    mask: mask && located(mask),
    options,
  };
  const folders = await Promise.all([check.actual, check.reference].map(fileOf).map(isFolder));
  if (!isGlob && !folders.includes(true)) return { checks: [check], isGroup: false, isEmpty: false };

  const included: Matcher = isGlob ? picomatch(glob, GLOB_OPTIONS) : () => true;
  const excluded: Matcher = picomatch(exclude ?? [], GLOB_OPTIONS);
  return pairFolders(
    check,
    (file, places) =>
      included(file) && !excluded(file) && ((isGlob && !glob.endsWith('*')) || mayBeImage(file, places)),
  );
}

const nothingToCheck = (cause: string): UserError =>
  new UserError('nothing-found', `There is nothing to check: ${cause}.`);

async function planSuite(suite: string): Promise<Plan> {
  const { suiteFrom } = await import('./text.ts');
  const { tolerance, checks: entries } = suiteFrom((await readJsonText(suite, 'a suite')).text, suite);
  const plan: Plan = { checks: [], root: dirname(resolve(suite)), suite, emptyGroups: [], singles: new Set() };
  const names = new Set<string>();
  for (const entry of entries) {
    const { checks, isGroup, isEmpty } = await expandEntry({ ...(tolerance && { tolerance }), ...entry }, plan.root);
    if (checks.length === 0) throw nothingToCheck(`no image in ${plan.root} matches ${fileOf(entry.actual)}`);
    if (isEmpty) plan.emptyGroups.push(resolve(plan.root, fileOf(entry.actual)));
    for (const check of checks) {
      const { name } = check;
      if (names.has(name)) {
        throw new UserError('duplicate-check', `${suite} has two checks named ${name}; give one a "name".`, { name });
      }
      names.add(name);
      plan.checks.push(check);
      if (!isGroup) plan.singles.add(name);
    }
    if (names.size > MAX_CHECKS)
      throw new UserError('too-large', `${suite} has more than the limit of ${MAX_CHECKS} checks.`);
  }
  if (names.size === 0) throw nothingToCheck(`${suite} lists no checks`);
  return plan;
}

async function planFolders(target: Exclude<Target, { suite: unknown }>): Promise<Plan> {
  const { actual, baseline, raw, referenceRaw = raw, frame, layer, axes, mask, options = {} } = target;
  if (!(await exists(actual.path))) {
    throw new UserError('missing-file', `The folder ${actual.path} does not exist.`, { path: actual.path });
  }
  const folders = {
    name: '',
    actual: { source: { path: resolve(actual.path), raw, frame, layer, axes }, steps: [] },
    reference: { source: { path: resolve(baseline.path), raw: referenceRaw, frame, layer, axes }, steps: [] },
    mask: mask && { source: { ...mask, path: resolve(mask.path) }, steps: [] },
    options,
  };
  const { checks, isEmpty } = await pairFolders(folders, mayBeImage);
  if (checks.length === 0) throw nothingToCheck(`${actual.path} and ${baseline.path} hold no images`);
  return { checks, root: resolve(baseline.path), emptyGroups: isEmpty ? [actual.path] : [], singles: new Set() };
}

export async function planChecks(target: Target): Promise<Plan> {
  const plan = await ('suite' in target ? planSuite(target.suite.path) : planFolders(target));
  plan.checks.sort((a, b) => (a.name < b.name ? -1 : 1));
  return plan;
}
