// Finding the Electron that runs the window.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../model/errors.ts';
import { condaRuntime, downloadInto, takeFromConda } from './download.ts';

const OLDEST_ELECTRON = 41;
const BY_HAND = `unpack Electron ${OLDEST_ELECTRON} or later and set ELECTRON_OVERRIDE_DIST_PATH to its folder`;

interface ElectronPackage {
  folder: string;
  version: string;
}

/** It is an optional peer: only the window needs it. */
function electronPackage(): ElectronPackage | undefined {
  try {
    const manifest = createRequire(import.meta.url).resolve('electron/package.json');
    return { folder: dirname(manifest), version: JSON.parse(readFileSync(manifest, 'utf8')).version };
  } catch {
    return undefined;
  }
}

function overridden(folder: string): string {
  const executable = join(folder, 'electron');
  if (existsSync(executable)) return executable;
  throw new UserError('no-electron', `ELECTRON_OVERRIDE_DIST_PATH is set, but ${executable} is not there.`);
}

function alreadyFetched(folder: string | undefined): string | undefined {
  // The installer writes path.txt last.
  const isDownloaded = folder !== undefined && existsSync(join(folder, 'path.txt'));
  const folders = [...(isDownloaded ? [join(folder, 'dist')] : []), condaRuntime()];
  return folders.map((each) => join(each, 'electron')).find(existsSync);
}

async function fetchElectron(folder: string, say: (line: string) => void): Promise<string> {
  const routes = [
    { name: 'its own download', fetch: () => downloadInto(folder) },
    { name: 'conda-forge', fetch: takeFromConda },
  ];
  const failures: string[] = [];
  for (const { name, fetch } of routes) {
    say([...failures, `Fetching Electron from ${name}.`].join(' '));
    const reason = await fetch().then(() => 'it left no executable', messageOf);
    const executable = alreadyFetched(folder);
    if (executable) return executable;
    failures.push(`Fetching it from ${name} failed (${reason}).`);
  }
  const advice = `Set HTTPS_PROXY or ELECTRON_MIRROR if your network needs one, or ${BY_HAND}.`;
  throw new UserError('no-electron', ['The window needs Electron.', ...failures, advice].join(' '));
}

/** The Electron executable, fetched on first use. */
export async function electronExecutable(say: (line: string) => void = console.error): Promise<string> {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return overridden(process.env.ELECTRON_OVERRIDE_DIST_PATH);
  const found = electronPackage();
  const folder = found && Number.parseInt(found.version, 10) >= OLDEST_ELECTRON ? found.folder : undefined;
  const executable = alreadyFetched(folder);
  if (executable) return executable;
  if (folder) return fetchElectron(folder, say);
  throw new UserError(
    'no-electron',
    `The window needs Electron ${OLDEST_ELECTRON} or later, but this project has ${found?.version ?? 'none'}. ` +
      `Run \`npm install -D electron@latest\`, or ${BY_HAND}.`,
  );
}

/** Chromium refuses to start its sandbox as root; every other user keeps it. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
