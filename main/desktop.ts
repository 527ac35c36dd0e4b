// The dialogs, menu and clipboard that the service asks for.
import { type BrowserWindow, clipboard, dialog } from 'electron';
import type { Host } from '../app/service/host.ts';
import { type MenuActions, showMenu } from './menu.ts';

export function desktopOf(window: BrowserWindow, actions: MenuActions): Host {
  return {
    async chooseToOpen({ title, kind, several, mayCreate, near, filters = [] }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        filters,
        ...(near && { defaultPath: near }),
        properties: [
          kind === 'file' ? 'openFile' : 'openDirectory',
          ...(several ? (['multiSelections'] as const) : []),
          ...(mayCreate ? (['createDirectory'] as const) : []),
        ],
      });
      return filePaths;
    },
    async chooseToSave({ title, button, suggested, filters }) {
      const options = { title, filters, defaultPath: suggested, ...(button && { buttonLabel: button }) };
      const { canceled, filePath } = await dialog.showSaveDialog(window, options);
      return canceled ? undefined : filePath;
    },
    async confirm({ text, detail, button }) {
      const question = { message: text, detail, buttons: ['Cancel', button], cancelId: 0, defaultId: 0 };
      return (await dialog.showMessageBox(window, { type: 'warning', ...question })).response === 1;
    },
    showMenu: (commands, recent) => showMenu(commands, recent, actions),
    copyText: (text) => clipboard.writeText(text),
    paste: () => window.webContents.paste(),
  };
}
