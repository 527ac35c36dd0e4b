import { cpSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export function writeFiles(folder: string, files: Record<string, string>, mode?: number) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode });
  }
}

/** Stand-ins for programs, each given by the body of a shell script. */
export function writePrograms(folder: string, programs: Record<string, string>) {
  const scripts = Object.entries(programs).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]);
  writeFiles(folder, Object.fromEntries(scripts), 0o755);
}

/** A new checkout in `parent`, with only these parts of ours, and a link to our packages. */
export function copyOfCheckout(parent: string, ...parts: string[]) {
  const folder = mkdtempSync(join(parent, 'checkout-'));
  for (const part of ['package.json', ...parts]) cpSync(part, join(folder, part), { recursive: true });
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  return folder;
}
