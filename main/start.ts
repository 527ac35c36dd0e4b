// The state that a page starts from, whether after a launch or after a crash.

import { app, dialog, type WebContents } from 'electron';
import type { OpenRequest } from '../app/launch/request.ts';
import { stampOf } from '../app/system/files.ts';
import { emit, type Handlers } from './gateway.ts';
import { grant } from './grants.ts';
import { lastState, recent } from './history.ts';
import { admit, type Found } from './opening.ts';
import { pathsIn } from './paths.ts';
import { provideSamples } from './samples.ts';
import { Watcher } from './watching.ts';

const CRASH_MEMORY_MS = 60_000;
/** With this many recent crashes the state is the likely cause, so the page starts without it. */
const CRASHES_WITH_STATE = 3;

export function startHandlers(page: WebContents, request: OpenRequest): Handlers<'start' | 'rememberState'> {
  let launch: Promise<Found> | undefined = admit(request);
  let crashes: number[] = [];
  grant([...pathsIn(lastState.value), ...recent.value]);

  const watcher = new Watcher(async (path) => emit('sourceChanged', { id: path, version: await stampOf(path) }));

  page.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    crashes = [...crashes.filter((time) => time > Date.now() - CRASH_MEMORY_MS), Date.now()];
    // Reloading from inside this event brings the main process down as well.
    if (crashes.length <= CRASHES_WITH_STATE) return void setImmediate(() => page.reload());
    dialog.showErrorBox('Planescope must close', `Its window keeps stopping (${reason}).`);
    app.exit(2);
  });

  return {
    async start() {
      const { opened = null, saved } = (await launch) ?? {};
      launch = undefined;
      const last = crashes.length < CRASHES_WITH_STATE ? lastState.value : null;
      const restored = saved?.workspace ?? last;
      watcher.watch(pathsIn([restored, opened]));
      return { restored, opened, crashed: crashes.length > 0, samples: await provideSamples(), recent: recent.value };
    },
    rememberState({ workspace }) {
      lastState.value = workspace;
      watcher.watch(pathsIn(workspace));
    },
  };
}
