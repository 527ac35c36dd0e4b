import { dirname, relative, resolve, sep } from 'node:path';
import { fileOf } from '../../model/checks/results.ts';
import { SUITE_VERSION } from '../../model/checks/suite.ts';
import type { Comparison } from '../../model/checks/tolerance.ts';
import { UserError } from '../../model/errors.ts';
import { mapSources, type Recipe } from '../../model/recipe.ts';
import { writeAtomically } from '../../system/files.ts';
import { readJsonText } from '../json-file.ts';
import { exists } from './listing.ts';
import { expandEntry } from './plan.ts';
import { suiteFrom, withEntry } from './text.ts';

const EMPTY = { text: `${JSON.stringify({ version: SUITE_VERSION, checks: [] }, null, 2)}\n`, mark: '' };

/** Adds a comparison to a suite file, which is made if need be. Its comments and layout stay. */
export async function addCheck(
  suite: string,
  name: string,
  { actual, reference, mask, options }: Comparison,
): Promise<void> {
  const { text, mark } = (await exists(suite)) ? await readJsonText(suite, 'a suite') : EMPTY;
  const { tolerance, checks: entries } = suiteFrom(text, suite);
  const root = dirname(resolve(suite));
  const origins = new Map<string, string>();
  for (const entry of entries) {
    const { checks, isGroup } = await expandEntry(entry, root);
    for (const check of checks) origins.set(check.name, isGroup ? `, from its entry for ${fileOf(entry.actual)}` : '');
  }
  if (origins.has(name)) {
    let copy = 2;
    while (origins.has(`${name} ${copy}`)) copy++;
    const text = `${suite} already has a check named ${name}${origins.get(name)}.`;
    throw new UserError('duplicate-check', text, { name, free: `${name} ${copy}` });
  }
  const written = (recipe: Recipe): Recipe | string => {
    const portable = mapSources(recipe, (each) => ({ ...each, path: relative(root, each.path).replaceAll(sep, '/') }));
    const { path, ...reading } = portable.source;
    return portable.steps.length === 0 && Object.values(reading).every((part) => part === undefined) ? path : portable;
  };
  const longer = withEntry(text, {
    name,
    actual: written(actual),
    baseline: written(reference),
    mask: mask && written(mask),
    ...options,
    // An exact comparison must not inherit the suite's tolerance.
    tolerance: options.tolerance ?? (tolerance && {}),
  });
  // An entry past a limit, such as that on a name's length, must not spoil the suite.
  suiteFrom(longer, suite);
  await writeAtomically(suite, mark + longer);
}
