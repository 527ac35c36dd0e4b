import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outputOf } from '../shell.ts';

/** Every Linux has these, and a second copy of one breaks the process. */
const SYSTEM_LIBRARY = /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so/;

const CUDA_NOTICE = 'A build with CUDA holds the NVIDIA CUDA runtime, under the NVIDIA CUDA Toolkit licence agreement.';

/** The shared libraries that a binary loads, by name, with the file that each resolves to. */
function linkedLibraries(binary: string): [name: string, path: string][] {
  const lines = (outputOf('ldd', binary) ?? '').matchAll(/(\S+) => (\/.*) \(/g);
  return [...lines].flatMap(([, name = '', path = '']) => (SYSTEM_LIBRARY.test(name) ? [] : [[name, path]]));
}

/** The addon loads this one on first use, so `ldd` does not list it. */
function jpegXlLibraries(): [name: string, path: string][] {
  const link = join(outputOf('pkg-config', '--variable=libdir', 'libjxl')?.trim() ?? '', 'libjxl.so');
  const name = /SONAME\s+(\S+)/.exec(outputOf('objdump', '-p', link) ?? '')?.[1];
  if (!name) throw new Error(`${link} is not a shared library.`);
  return [[name, link], ...linkedLibraries(link)];
}

/** The copyright file of the Debian package that owns a file. */
function noticeFor(name: string): string {
  const owner = outputOf('dpkg', '--search', `*/${name}`)?.split(':')[0];
  const notice = `/usr/share/doc/${owner}/copyright`;
  return `==== ${name} ====\n\n${existsSync(notice) ? readFileSync(notice, 'utf8') : 'See its system package.'}`;
}

/** The addon looks beside itself first, so with these copies its folder works on a machine without the codecs. */
export function carryLibraries(addon: string): void {
  const folder = dirname(addon);
  for (const name of readdirSync(folder)) if (name.includes('.so')) rmSync(join(folder, name));
  const libraries = [...new Map([...linkedLibraries(addon), ...jpegXlLibraries()])];
  for (const [name, path] of libraries) copyFileSync(path, join(folder, name));
  const notices = ['hwy/highway.h', ...libraries.map(([name]) => name)].map(noticeFor);
  writeFileSync(join(folder, 'licences.txt'), [CUDA_NOTICE, ...notices].join('\n\n'));
}
