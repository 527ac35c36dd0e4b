import { BrowserWindow, nativeTheme } from 'electron';
import { packagePath } from '../app/system/package.ts';
import { windowSize } from './history.ts';
import { PAGE_URL } from './page.ts';

export function createWindow(): BrowserWindow {
  nativeTheme.themeSource = 'dark';
  const { width, height, maximised } = windowSize.value;
  const window = new BrowserWindow({
    title: 'Planescope',
    width,
    height,
    minWidth: 900,
    minHeight: 560,
    icon: packagePath('assets/icon/512x512.png'),
    backgroundColor: '#141517',
    webPreferences: {
      preload: packagePath('out/preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximised) window.maximize();
  window.on('close', () => {
    windowSize.value = { ...window.getNormalBounds(), maximised: window.isMaximized() };
  });
  void window.loadURL(PAGE_URL);
  return window;
}
