import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A path inside this package, the same from the sources, from any bundle and from the installed app. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('planescope/package.json')), ...parts);
}
