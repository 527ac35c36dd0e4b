// Finds the files that a name such as `shot%04d.exr` stands for.
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { type Numbering, numberIn, numberingOf, pathAt } from '../model/numbered.ts';

/** Undefined for a plain name, and where a file really has this one. */
export function numberingAt(path: string): Numbering | undefined {
  const numbering = path.includes('%') ? numberingOf(path) : undefined;
  return numbering && !existsSync(path) ? numbering : undefined;
}

/** In order. */
export async function numbersOnDisk(numbering: Numbering): Promise<number[]> {
  const names = await readdir(numbering.folder || '.');
  return names.flatMap((name) => numberIn(numbering, numbering.folder + name) ?? []).sort((a, b) => a - b);
}

/** The path itself, or the numbered files that it stands for. */
export async function filesNamed(path: string): Promise<string[]> {
  const numbering = numberingAt(path);
  if (!numbering) return [path];
  return (await numbersOnDisk(numbering).catch(() => [])).map((number) => pathAt(numbering, number));
}

/** The path itself, or the first of its numbered files if there is one. */
export const firstFileOf = async (path: string): Promise<string> => (await filesNamed(path))[0] ?? path;

async function identitiesOf(paths: readonly string[]): Promise<Set<string>> {
  const files = (await Promise.all(paths.map(filesNamed))).flat();
  const found = await Promise.all(files.map((file) => stat(file, { bigint: true }).catch(() => undefined)));
  // Input and output may well be one socket or terminal.
  return new Set(found.flatMap((status) => (status?.isFile() ? `${status.dev}:${status.ino}` : [])));
}

/** Whether writing `output` may replace one of the inputs, through links too. */
export async function replacesAny(output: string, inputs: readonly string[]): Promise<boolean> {
  const written = await identitiesOf([output]);
  return written.size > 0 && [...(await identitiesOf(inputs))].some((identity) => written.has(identity));
}
