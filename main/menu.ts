import { app, type MenuItemConstructorOptions as Item, Menu } from 'electron';
import { MENUS, type MenuCommand } from '../app/model/messages.ts';

export interface MenuActions {
  run(command: string): void;
  open(path: string): void;
  clearRecent(): void;
}

const SEPARATOR: Item = { type: 'separator' };

const KEY_NAMES: Record<string, string> = {
  $mod: 'CmdOrCtrl',
  Equal: '=',
  Minus: '-',
  Comma: ',',
  Period: '.',
  Slash: '/',
  Backslash: '\\',
  Backquote: '`',
  BracketLeft: '[',
  BracketRight: ']',
};

/** Electron's spelling of a binding. */
function accelerator(keys: string | undefined): string | undefined {
  const parts = keys?.split('+').map((part) => KEY_NAMES[part] ?? part.replace(/^(Key|Digit|Arrow)/, ''));
  return parts?.join('+');
}

/** In a label, a lone ampersand would mark the next letter as a key. */
const plain = (text: string): string => text.replaceAll('&', '&&');

function commandItem({ id, label, keys, enabled = true, checked }: MenuCommand, actions: MenuActions): Item {
  return {
    id,
    label: plain(label),
    enabled,
    ...(checked !== undefined && { type: 'checkbox', checked }),
    accelerator: accelerator(keys),
    registerAccelerator: false,
    click: () => actions.run(id),
  };
}

function recentItem(recent: string[], actions: MenuActions): Item {
  const files = recent.map((path): Item => ({ label: plain(path), click: () => actions.open(path) }));
  const clear: Item = { label: 'Clear the list', click: () => actions.clearRecent() };
  return { id: 'recent', label: 'Open recent', enabled: files.length > 0, submenu: [...files, SEPARATOR, clear] };
}

export function showMenu(commands: MenuCommand[], recent: string[], actions: MenuActions): void {
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  const ownItems: Partial<Record<MenuCommand['menu'], Item[]>> = {
    File: [SEPARATOR, recentItem(recent, actions), SEPARATOR, { role: 'quit' }],
    Help: [SEPARATOR, { role: 'about' }],
  };
  const menus = MENUS.map((name) => {
    const own = commands.filter(({ menu }) => menu === name);
    const items = [...new Set(own.map(({ section }) => section))].flatMap((current) => [
      SEPARATOR,
      ...own.filter(({ section }) => section === current).map((command) => commandItem(command, actions)),
    ]);
    return { label: `&${name}`, submenu: [...items, ...(ownItems[name] ?? [])].slice(1) };
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus.filter(({ submenu }) => submenu.length > 0)));
}
