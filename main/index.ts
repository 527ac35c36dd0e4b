import { app } from 'electron';
import { servePageOnly } from './page.ts';
import { createWindow } from './window.ts';

servePageOnly();
app.on('window-all-closed', () => app.quit());
void app.whenReady().then(createWindow);
