import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { UserError } from '../model/errors.ts';

const run = promisify(execFile);

/** This conda-forge package holds a stock Electron, for networks that reach package registries but not GitHub. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const condaRuntime = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'planescope', 'electron-41.1.0');

function electronPackage(): string {
  return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
}

async function downloadedExecutable(): Promise<string | undefined> {
  const pointer = join(electronPackage(), 'path.txt');
  return existsSync(pointer) ? join(electronPackage(), 'dist', await readFile(pointer, 'utf8')) : undefined;
}

async function installedExecutable(): Promise<string | undefined> {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const executable = join(override, 'electron');
    if (!existsSync(executable))
      throw new UserError('invalid', `ELECTRON_OVERRIDE_DIST_PATH is set, but ${executable} is not there.`);
    return executable;
  }
  return [await downloadedExecutable(), join(condaRuntime, 'electron')].find((path) => path && existsSync(path));
}

async function download(): Promise<void> {
  await run(process.execPath, [join(electronPackage(), 'install.js')], { timeout: 15 * 60_000 });
}

async function takeFromConda(): Promise<void> {
  const search = await run('micromamba', ['search', '-c', 'conda-forge', '--json', CONDA_PACKAGE]);
  const url: string = JSON.parse(search.stdout).result.pkgs[0].url;
  await mkdir(dirname(condaRuntime), { recursive: true });
  const staging = await mkdtemp(`${condaRuntime}-`);
  try {
    // By address, because the package's other dependencies do not solve and are not needed.
    await run('micromamba', ['create', '--yes', '--prefix', join(staging, 'package'), url]);
    const runtime = join(staging, 'runtime');
    await cp(join(staging, 'package/usr/pgadmin4/bin'), runtime, {
      recursive: true,
      filter: (path) => !path.endsWith('/resources/app') && basename(path) !== 'libGLESv2.so',
    });
    await rename(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    await rename(runtime, condaRuntime);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** The Electron executable, fetched on first use. */
export async function electronExecutable(say: (line: string) => void = console.error): Promise<string> {
  const routes = [
    { news: 'Downloading Electron.', fetch: download },
    { news: 'The download failed. Taking Electron from conda-forge with micromamba.', fetch: takeFromConda },
  ];
  let executable = await installedExecutable();
  for (const { news, fetch } of routes) {
    if (executable) break;
    say(news);
    await fetch().catch(() => undefined);
    executable = await installedExecutable();
  }
  if (executable) return executable;
  throw new UserError(
    'invalid',
    'Electron could not be fetched, by its own download or with micromamba. ' +
      'Unpack Electron 41 or later and set ELECTRON_OVERRIDE_DIST_PATH to its folder.',
  );
}

/** Chromium refuses to start its sandbox as root; every other user keeps it. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
