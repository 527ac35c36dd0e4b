import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where downloads that serve every checkout and project are kept. */
export const cachePath = (name: string): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'planescope', name);
