import { BrowserWindow, nativeTheme } from 'electron';
import * as z from 'zod';
import type { Profile } from '../app/service/profile.ts';
import { packagePath } from '../app/system/package.ts';
import { PAGE_URL } from './page.ts';

const sizeSchema = z.object({ width: z.int(), height: z.int(), maximised: z.boolean() });

export function createWindow(profile: Profile): BrowserWindow {
  const windowSize = profile.remember('window', sizeSchema.parse, { width: 1440, height: 900, maximised: false });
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
