import { app } from 'electron';
import { type OpenRequest, openRequestSchema } from '../app/launch/request.ts';
import { note } from '../app/model/notes.ts';
import { Workbench } from '../app/service/workbench.ts';
import { emit, onPreload, openGateway, showFailure } from './gateway.ts';
import { hostHandlers, queryHandlers } from './handlers.ts';
import { recentChanges } from './history.ts';
import { showMenu } from './menu.ts';
import { open, openPasted } from './opening.ts';
import { servePageOnly } from './page.ts';
import { profileSaved } from './profile.ts';
import { reviewHandlers } from './review.ts';
import { startHandlers } from './start.ts';
import { createWindow } from './window.ts';

function showWindow(request: OpenRequest, workbench: Workbench): void {
  showMenu();
  recentChanges.on('change', showMenu);
  const window = createWindow();
  const page = window.webContents;
  openGateway(page, {
    ...queryHandlers(workbench),
    ...hostHandlers(window, request.backend ?? 'auto'),
    ...reviewHandlers(window),
    ...startHandlers(page, request),
  });
  onPreload(page, 'dropped', open);
  onPreload(page, 'pasted', ({ picture }) => openPasted(picture));
  app.on('second-instance', () => {
    if (window.isMinimized()) window.restore();
    window.focus();
  });
}

/** Call before the app is ready. */
export function startApplication(request: OpenRequest): void {
  const workbench = new Workbench({
    backend: request.backend ?? 'auto',
    onNotice: (text) => emit('notice', note('on-cpu', text)),
  });
  // The menu bar and dialogs follow GTK's theme, and a white bar would glare above the images.
  process.env.GTK_THEME ??= 'Adwaita:dark';
  servePageOnly();
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const later = openRequestSchema.safeParse(data).data;
    if (later) open(later).catch(showFailure);
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void profileSaved().then(() => app.exit());
  });
  void app.whenReady().then(() => showWindow(request, workbench));
}
