import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { access } from 'node:fs/promises';
import { messageOf, UserError } from '../model/errors.ts';
import type { OpenRequest } from '../model/open-request.ts';
import { fileError } from '../system/files.ts';
import { firstFileOf } from '../system/numbered.ts';
import { packagePath } from '../system/package.ts';
import { electronExecutable, sandboxFlags } from './electron.ts';
import { withPipesCopied } from './piped.ts';
import { readRequest, toArguments } from './request.ts';

/** Opens the window, or hands the files to the one that is open. Settles when that process ends. */
export async function launchWindow(paths: string[], options: object): Promise<void> {
  const request = readRequest(paths, options);
  for (const path of paths)
    await access(await firstFileOf(path)).catch((error) => Promise.reject(fileError(error, path, 'read')));
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new UserError('no-display', 'There is no display to open the window on.');
  }
  if (request.backend === 'cuda') await (await import('../runtime/backend.ts')).requireBackend('cuda');
  await withPipesCopied(request.paths, (copied) => runWindow({ ...request, paths: copied }));
}

async function runWindow(request: OpenRequest): Promise<void> {
  // The packaged app runs its command line in Electron, and is its own window.
  const [executable = process.execPath, ...app] = process.versions.electron
    ? []
    : [await electronExecutable(), packagePath()];
  const child = spawn(executable, [...app, ...sandboxFlags(), '--log-level=3', ...toArguments(request)], {
    stdio: 'inherit',
    // Editors that are built on Electron leave this set for their child processes.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [status, signal] = await once(child, 'exit').catch((error) => {
    throw new UserError('window-failed', `The window could not start: ${messageOf(error)}.`);
  });
  if (status !== 0 && !child.killed) {
    throw new UserError('window-failed', `The window stopped with ${signal ?? `status ${status}`}.`);
  }
}
