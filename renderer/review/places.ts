// What the window calls the suite or the folders under review.
import type { Target } from '../../app/model/checks/review.ts';
import { distinctNames } from '../ui/distinct-names.ts';

interface NamedPlace {
  role: string;
  path: string;
  name: string;
}

export function namedPlacesOf(target: Target): NamedPlace[] {
  const roles = 'suite' in target ? { Suite: target.suite } : { Actual: target.actual, Baseline: target.baseline };
  const names = distinctNames(Object.values(roles).map(({ path }) => path));
  return Object.entries(roles).map(([role, { path }], index) => ({ role, path, name: names[index] as string }));
}

/** From its folder's name on, or from beside its suite. One that lies elsewhere keeps its whole path. */
export function baselineName(baseline: string, target: Target | undefined): string {
  const place = target && namedPlacesOf(target).at(-1);
  const start = place?.path.slice(0, -place.name.length) ?? '';
  return baseline.startsWith(start) ? baseline.slice(start.length) : baseline;
}
