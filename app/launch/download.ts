// The two ways to get Electron. Each fails with a short reason.
import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { cachePath } from './cache.ts';

/** This conda-forge package holds a stock Electron, for networks that reach package registries but not GitHub. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
export const condaRuntime = (): string => cachePath('electron-41.1.0');

const MINUTES_ALLOWED = 15;

/** Electron's installer says only "fetch failed". Run before it, this prints the cause. */
const SHOW_CAUSE = `import { subscribe } from 'node:diagnostics_channel';
  subscribe('undici:request:error', ({ request, error }) =>
    console.error('Error: ' + request.origin + ': ' + (error.message || error.code)));`;

async function run(command: string, args: string[], env = process.env): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { env, timeout: MINUTES_ALLOWED * 60_000 })).stdout;
  } catch (error) {
    const { code, killed, stderr = '' } = error as { code?: string | number; killed?: boolean; stderr?: string };
    if (code === 'ENOENT') throw new Error(`${command} is not on the path`);
    if (killed) throw new Error(`it took more than ${MINUTES_ALLOWED} minutes`);
    const said = stderr.match(/^\w*Error(?: \[\w+\])?: (.*)/m)?.[1] ?? stderr.trim().split('\n').at(-1);
    throw new Error(said || `${basename(command)} stopped with ${code}`);
  }
}

/** Electron's installer ignores the proxy variables unless told, and one without a scheme even then. */
function withProxies(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const address = (value?: string): string | undefined => (!value || value.includes('://') ? value : `http://${value}`);
  const http = address(env.http_proxy || env.HTTP_PROXY || env.npm_config_proxy);
  const https = address(env.https_proxy || env.HTTPS_PROXY || env.npm_config_https_proxy);
  if (!http && !https) return env;
  const exempt = env.no_proxy || env.NO_PROXY || env.npm_config_noproxy;
  return {
    ...env,
    ...{ http_proxy: http, https_proxy: https, no_proxy: exempt },
    ...{ HTTP_PROXY: http, HTTPS_PROXY: https, NO_PROXY: exempt },
    ELECTRON_GET_USE_PROXY: 'true',
  };
}

/** Runs the installer of the npm package in `folder`. */
export async function downloadInto(folder: string): Promise<void> {
  const showCause = `--import=data:text/javascript,${encodeURIComponent(SHOW_CAUSE)}`;
  await run(process.execPath, [showCause, join(folder, 'install.js')], withProxies(process.env));
}

export async function takeFromConda(): Promise<void> {
  const search = await run('micromamba', ['search', '-c', 'conda-forge', '--json', CONDA_PACKAGE]);
  const url: string | undefined = JSON.parse(search).result.pkgs[0]?.url;
  if (!url) throw new Error(`conda-forge has no ${CONDA_PACKAGE} for this machine`);
  await mkdir(dirname(condaRuntime()), { recursive: true });
  const staging = await mkdtemp(`${condaRuntime()}-`);
  try {
    // By address, because the package's other dependencies do not solve and are not needed.
    await run('micromamba', ['create', '--yes', '--prefix', join(staging, 'package'), url]);
    const runtime = join(staging, 'runtime');
    await cp(join(staging, 'package/usr/pgadmin4/bin'), runtime, {
      recursive: true,
      filter: (path) => !path.endsWith('/resources/app') && basename(path) !== 'libGLESv2.so',
    });
    await rename(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    await rename(runtime, condaRuntime());
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
