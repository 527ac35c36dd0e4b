// A recipe starts from a file, so a pasted picture becomes one in the profile.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { makeFolder, writeAtomically } from '../system/files.ts';
import type { Profile } from './profile.ts';

export const pastedFolderOf = ({ folder }: Profile): string => join(folder, 'pasted');

/** Gives the picture's path, which follows from its bytes alone. */
export async function keepPasted(profile: Profile, picture: Uint8Array): Promise<string> {
  const folder = pastedFolderOf(profile);
  const path = join(folder, `pasted-${createHash('sha256').update(picture).digest('hex').slice(0, 10)}.png`);
  await makeFolder(folder);
  await writeAtomically(path, picture);
  return path;
}
