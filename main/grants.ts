import { UserError } from '../app/model/errors.ts';
import { pathsIn } from './paths.ts';

/** The files that the user opened. The page may name these, spelt exactly as it was given them, and no others. */
const granted = new Set<string>();

export function grant(paths: Iterable<string>): void {
  for (const path of paths) granted.add(path);
}

export function checkGranted(message: unknown): void {
  const stranger = pathsIn(message).find((path) => !granted.has(path));
  if (stranger !== undefined) throw new UserError('invalid', `${stranger} has not been opened in this window.`);
}
