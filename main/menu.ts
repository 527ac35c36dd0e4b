import { app, type MenuItemConstructorOptions as Item, Menu } from 'electron';
import { MENUS, type MenuCommand } from '../app/model/messages.ts';
import { emit } from './gateway.ts';
import { recent, setRecent } from './history.ts';
import { open } from './opening.ts';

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

/** Electron's spelling of a tinykeys binding. Sequences have none, and optional modifiers are left out. */
function accelerator(keys: string | undefined): string | undefined {
  if (!keys || keys.includes(' ')) return undefined;
  const parts = keys.split(/\b\+|(?<=\])\+/).filter((part) => !/^\[.+\]$/.test(part));
  return parts.map((part) => KEY_NAMES[part] ?? part.replace(/^(Key|Digit|Arrow)/, '')).join('+');
}

/** In a label, a lone ampersand would mark the next letter as a key. */
const plain = (text: string): string => text.replaceAll('&', '&&');

function commandItem({ id, label, keys, enabled = true, checked }: MenuCommand): Item {
  return {
    id,
    label: plain(label),
    enabled,
    ...(checked !== undefined && { type: 'checkbox', checked }),
    accelerator: accelerator(keys),
    registerAccelerator: false,
    click: () => emit('command', { id }),
  };
}

function recentItem(): Item {
  const files = recent.value.map((path): Item => ({ label: plain(path), click: () => open({ paths: [path] }) }));
  const clear: Item = { label: 'Clear the list', click: () => setRecent([]) };
  return { id: 'recent', label: 'Open recent', enabled: files.length > 0, submenu: [...files, SEPARATOR, clear] };
}

let commands: MenuCommand[] = [];

/** Builds the native menu from the page's commands, or again from the last ones. */
export function showMenu(latest: MenuCommand[] = commands): void {
  commands = latest;
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  const ownItems: Partial<Record<MenuCommand['menu'], Item[]>> = {
    File: [SEPARATOR, recentItem(), SEPARATOR, { role: 'quit' }],
    Help: [SEPARATOR, { role: 'about' }],
  };
  const menus = MENUS.map((name) => {
    const own = commands.filter(({ menu }) => menu === name);
    const items = [...new Set(own.map(({ section }) => section))].flatMap((current) => [
      SEPARATOR,
      ...own.filter(({ section }) => section === current).map(commandItem),
    ]);
    return { label: `&${name}`, submenu: [...items, ...(ownItems[name] ?? [])].slice(1) };
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus.filter(({ submenu }) => submenu.length > 0)));
}
