// Turns a suite, or two folders, into pairs of files.
import { dirname, join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { Check } from '../../model/checks/results.ts';
import type { Target } from '../../model/checks/review.ts';
import { MAX_CHECKS, parseSuite, type SuiteEntry } from '../../model/checks/suite.ts';
import { UserError } from '../../model/errors.ts';
import { mapSources, type Recipe } from '../../model/recipe.ts';
import { readJson } from '../json-file.ts';
import { exists, isFolder, listFiles, mayBeImage } from './listing.ts';

export interface Plan {
  /** In order of name, and never empty. */
  checks: Check[];
  /** The folder that the user named. Baselines are written only inside it. */
  root: string;
  /** The suite file, which unlike two folders may come from someone else. */
  suite?: string;
}

type Matcher = (path: string) => boolean;

const GLOB_OPTIONS = { dot: true, nocase: true };

export const withPath = (recipe: Recipe, path: string): Recipe => ({ ...recipe, source: { ...recipe.source, path } });

/** A check for each file that either of the two folders has. */
async function pairFolders(folders: Check, wanted: Matcher): Promise<Check[]> {
  const [actual, baseline] = [folders.actual.source.path, folders.reference.source.path];
  const files = await Promise.all([listFiles(actual, baseline), listFiles(baseline, actual)]);
  return [...new Set(files.flat())].filter(wanted).map((file) => ({
    ...folders,
    name: posix.join(folders.name, file),
    actual: withPath(folders.actual, join(actual, file)),
    reference: withPath(folders.reference, join(baseline, file)),
  }));
}

async function planEntry(entry: SuiteEntry, root: string): Promise<Check[]> {
  const { name, actual, baseline, mask, exclude, raw, ...options } = entry;
  const written = actual.source.path;
  const scanned = picomatch.scan(written);
  const isGlob = /[*?{]/.test(scanned.glob) && !(await exists(resolve(root, written)));
  const { base, glob } = isGlob ? scanned : { base: written, glob: '' };
  const located = (recipe: Recipe): Recipe =>
    mapSources(recipe, (source) => ({ ...source, path: resolve(root, source.path) }));
  const side = ({ source, steps }: Recipe): Recipe => {
    const path = source.path.endsWith(glob) ? source.path.slice(0, source.path.length - glob.length) : source.path;
    return located({ source: { ...(raw && { raw }), ...source, path }, steps });
  };
  const check = {
    name: name ?? base,
    actual: side(actual),
    reference: side(baseline),
    mask: mask && located(mask),
    options,
  };
  const folders = await Promise.all([check.actual, check.reference].map(({ source }) => isFolder(source.path)));
  if (!isGlob && !folders.includes(true)) return [check];

  const included: Matcher = isGlob ? picomatch(glob, GLOB_OPTIONS) : mayBeImage;
  const excluded: Matcher = picomatch(exclude ?? [], GLOB_OPTIONS);
  const wanted: Matcher = (file) => included(file) && !excluded(file) && (!glob.endsWith('*') || mayBeImage(file));
  const checks = await pairFolders(check, wanted);
  if (checks.length === 0)
    throw new UserError('invalid', `There is nothing to check: no image in ${root} matches ${written}.`);
  return checks;
}

async function planSuite(suite: string): Promise<Plan> {
  const { tolerance, checks: entries } = parseSuite(await readJson(suite, 'a suite'), suite);
  const root = dirname(resolve(suite));
  const checks = new Map<string, Check>();
  for (const entry of entries) {
    for (const check of await planEntry({ ...(tolerance && { tolerance }), ...entry }, root)) {
      if (checks.has(check.name))
        throw new UserError('invalid', `${suite} has two checks named ${check.name}; give one a "name".`);
      checks.set(check.name, check);
    }
    if (checks.size > MAX_CHECKS)
      throw new UserError('invalid', `${suite} has more than the limit of ${MAX_CHECKS} checks.`);
  }
  if (checks.size === 0) throw new UserError('invalid', `There is nothing to check: ${suite} lists no checks.`);
  return { checks: [...checks.values()], root, suite };
}

async function planFolders(target: Exclude<Target, { suite: unknown }>): Promise<Plan> {
  const { actual, baseline, raw, referenceRaw = raw, frame, mask, options = {} } = target;
  if (!(await exists(actual.path))) throw new UserError('invalid', `The folder ${actual.path} does not exist.`);
  const folders = {
    name: '',
    actual: { source: { path: resolve(actual.path), raw, frame }, steps: [] },
    reference: { source: { path: resolve(baseline.path), raw: referenceRaw, frame }, steps: [] },
    mask: mask && { source: { path: resolve(mask.path) }, steps: [] },
    options,
  };
  const checks = await pairFolders(folders, mayBeImage);
  if (checks.length === 0)
    throw new UserError('invalid', `There is nothing to check: ${actual.path} and ${baseline.path} hold no images.`);
  return { checks, root: resolve(baseline.path) };
}

export async function planChecks(target: Target): Promise<Plan> {
  const plan = await ('suite' in target ? planSuite(target.suite.path) : planFolders(target));
  plan.checks.sort((a, b) => (a.name < b.name ? -1 : 1));
  return plan;
}
