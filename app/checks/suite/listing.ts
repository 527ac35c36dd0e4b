// Finds files. Globbing libraries pass over what they cannot read, and a check must never lose a file that way.

import { closeSync, constants, existsSync, openSync, readSync } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { extensionOf } from '../../formats/containers.ts';
import { MAX_CHECKS } from '../../model/checks/suite.ts';
import { UserError } from '../../model/errors.ts';
import { IMAGE_EXTENSIONS } from '../../model/extensions.ts';
import { fileError } from '../../system/files.ts';
import { firstFileOf } from '../../system/numbered.ts';
import { clearLeftovers, isTemporary } from '../../system/temporary.ts';

/** Where reports and the matcher put their own pictures. */
export const PICTURES_FOLDER = 'planescope-pictures';

export const SKIPPED_FOLDERS = ['.git', 'node_modules', '__MACOSX', PICTURES_FOLDER];
const NOT_IMAGES =
  /\.(txt|md|rst|jsonl?|xml|html?|css|[ct]sv|log|ya?ml|toml|ini|cfg|db|py|sh|bat|[cm]?[jt]sx?|snap|c|cpp|cu|h|md5|sha\d+|planescope)$|^(readme|licen[cs]e|makefile)$/i;

const TEXT_SAMPLE_BYTES = 512;

export const hasImageExtension = (path: string): boolean =>
  (IMAGE_EXTENSIONS as readonly string[]).includes(extensionOf(path));

/** Transport streams share their extensions with TypeScript. Unlike any text, they have a zero among their first bytes. */
export function isTypeScript(path: string): boolean {
  if (!/\.m?ts$/i.test(path)) return false;
  const head = Buffer.alloc(TEXT_SAMPLE_BYTES);
  try {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return !head.subarray(0, readSync(descriptor, head)).includes(0);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return false;
  }
}

/**
 * A dump may have any name, so only what is plainly something else is left out. An unknown format then fails.
 * `path` lies in one or more of `folders`.
 */
export function mayBeImage(path: string, folders: readonly string[]): boolean {
  const places = /\.m?ts$/i.test(path) ? folders.map((folder) => join(folder, path)).filter(existsSync) : [];
  if (places.length > 0) return !places.every(isTypeScript);
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name.startsWith('.') ? hasImageExtension(name) : !NOT_IMAGES.test(name);
}

const isAbsence = (error: NodeJS.ErrnoException): boolean => error.code === 'ENOENT' || error.code === 'ENOTDIR';

/** A broken link, or a file in a folder that is closed to us, is there: reading it says what is wrong. */
export const exists = async (path: string): Promise<boolean> =>
  lstat(await firstFileOf(path)).then(
    () => true,
    (error) => !isAbsence(error),
  );

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

/**
 * The files under `root`, if it exists, as relative paths with slashes. It follows links, but not into `other`, and
 * clears away what killed processes left half-written.
 */
export async function listFiles(root: string, other: string): Promise<string[]> {
  const files: string[] = [];
  const barred = await realpath(other).catch(() => undefined);
  const visit = async (prefix: string, ancestors: string[]): Promise<void> => {
    const folder = join(root, prefix);
    const [real, entries] = await Promise.all([realpath(folder), readdir(folder, { withFileTypes: true })]).catch(
      (error) => Promise.reject(fileError(error, folder, 'read')),
    );
    if (ancestors.includes(real) || (prefix && real === barred)) return;
    if (entries.some(({ name }) => isTemporary(name))) await clearLeftovers(folder);
    for (const entry of entries) {
      const { name } = entry;
      if (entry.isDirectory() || (entry.isSymbolicLink() && (await isFolder(join(folder, name))))) {
        if (!SKIPPED_FOLDERS.includes(name)) await visit(`${prefix}${name}/`, [...ancestors, real]);
      } else if (!name.startsWith('._') && !isTemporary(name) && files.push(prefix + name) > MAX_CHECKS) {
        throw new UserError('too-large', `${root} holds more than the limit of ${MAX_CHECKS} files.`);
      }
    }
  };
  if (await exists(root)) await visit('', []);
  return files;
}
