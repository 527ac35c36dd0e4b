import { app, dialog, type WebContents } from 'electron';
import { type OpenRequest, openRequestSchema } from '../app/model/open-request.ts';
import type { Client } from '../app/service/client.ts';
import { admit, open } from '../app/service/opening.ts';
import { Service } from '../app/service/service.ts';
import { survivesCrash } from '../app/service/start.ts';
import { desktopOf } from './desktop.ts';
import { openGateway } from './gateway.ts';
import { servePageOnly } from './page.ts';
import { createWindow } from './window.ts';

function reloadAfterCrashes(page: WebContents, client: Client): void {
  page.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    // Reloading from inside this event brings the main process down as well.
    if (survivesCrash(client)) return void setImmediate(() => page.reload());
    dialog.showErrorBox('Planescope must close', `Its window keeps stopping (${reason}).`);
    app.exit(2);
  });
}

/** Gives the function that takes a later launch's request. */
function showWindow(service: Service, request: OpenRequest): (later: OpenRequest | undefined) => void {
  const window = createWindow(service.profile);
  const openLater = (later: OpenRequest): void => void open(client, later).catch((error) => client.showFailure(error));
  const client: Client = service.addClient(
    desktopOf(window, {
      run: (id) => client.emit('command', { id }),
      open: (path) => openLater({ paths: [path] }),
      clearRecent: () => service.profile.setRecent([]),
    }),
  );
  client.launch = admit(client, request);
  client.showMenu();
  openGateway(window.webContents, client);
  reloadAfterCrashes(window.webContents, client);
  return (later) => {
    if (later) openLater(later);
    if (window.isMinimized()) window.restore();
    window.focus();
  };
}

/** Call before the app is ready. */
export function startApplication(request: OpenRequest): void {
  // The menu bar and dialogs follow GTK's theme, and a white bar would glare above the images.
  // It is set first, as the environment must not change while the service's threads read it.
  process.env.GTK_THEME ??= 'Adwaita:dark';
  const service = new Service({
    profileFolder: app.getPath('userData'),
    backend: request.backend,
    copiesSamples: app.isPackaged,
  });
  servePageOnly();
  const shown = app.whenReady().then(() => showWindow(service, request));
  app.on('second-instance', async (_event, _argv, _folder, data) =>
    (await shown)(openRequestSchema.safeParse(data).data),
  );
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void service.close().finally(() => app.exit());
  });
}
