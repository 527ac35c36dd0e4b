import { dirname, relative, resolve, sep } from 'node:path';
import { parseSuite, SUITE_VERSION } from '../../model/checks/suite.ts';
import type { Comparison } from '../../model/checks/tolerance.ts';
import { UserError } from '../../model/errors.ts';
import { mapSources, type Recipe } from '../../model/recipe.ts';
import { writeAtomically } from '../../system/files.ts';
import { readJson } from '../json-file.ts';
import { exists } from './listing.ts';

/** Adds a comparison to a suite file, which is made if need be. */
export async function addCheck(
  suite: string,
  name: string,
  { actual, reference, mask, options }: Comparison,
): Promise<void> {
  const json = (await exists(suite)) ? await readJson(suite, 'a suite') : { version: SUITE_VERSION, checks: [] };
  const { tolerance, checks } = parseSuite(json, suite);
  if (checks.some((check) => (check.name ?? check.actual.source.path) === name)) {
    throw new UserError('invalid', `${suite} already has a check named ${name}.`);
  }
  const written = (recipe: Recipe): Recipe | string => {
    const portable = (path: string): string => relative(dirname(resolve(suite)), path).replaceAll(sep, '/');
    const { source, steps } = mapSources(recipe, (each) => ({ ...each, path: portable(each.path) }));
    return steps.length === 0 && source.raw === undefined && source.frame === undefined
      ? source.path
      : { source, steps };
  };
  const entry = {
    name,
    actual: written(actual),
    baseline: written(reference),
    mask: mask && written(mask),
    ...options,
    // An exact comparison must not inherit the suite's tolerance.
    tolerance: options.tolerance ?? (tolerance && {}),
  };
  (json as { checks: unknown[] }).checks.push(entry);
  await writeAtomically(suite, `${JSON.stringify(json, null, 2)}\n`);
}
