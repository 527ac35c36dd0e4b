import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';
import { electronExecutable } from '../../../app/launch/electron.ts';
import { packagePath } from '../../../app/system/package.ts';
import { startDisplay } from './display.ts';

export interface LaunchOptions {
  /** Files and options, as after `planescope open`. */
  args?: string[];
  /** The page's size in CSS pixels. */
  size?: [width: number, height: number];
  scale?: number;
  /** A profile to keep between launches. By default each launch has a fresh one, removed on closing. */
  userData?: string;
  env?: Record<string, string>;
  cwd?: string;
}

export interface Launched {
  app: ElectronApplication;
  page: Page;
  userData: string;
  /** The environment that the app runs in, display included. */
  env: Record<string, string>;
  /** Uncaught errors and console errors of the page. */
  errors: string[];
  /** Makes the next native open or save dialog answer with these paths; none cancels it. */
  answerDialog(...paths: string[]): Promise<void>;
  /** Drags real files or folders on to the middle of the page, as a file manager does. */
  drop(...paths: string[]): Promise<void>;
  close(): Promise<void>;
}

/** Starts the built app (`npm run build:window`) on a display of its own. */
export async function launch(options: LaunchOptions = {}): Promise<Launched> {
  const { args = [], size: [width, height] = [1280, 720], scale = 1, cwd } = options;
  const userData = options.userData ?? (await mkdtemp(join(tmpdir(), 'planescope-profile-')));
  const display = await startDisplay(Math.ceil((width + 100) * scale), Math.ceil((height + 100) * scale));
  const env = { ...process.env, DISPLAY: display.name, XDG_SESSION_TYPE: 'x11', ...options.env };
  const app = await _electron.launch({
    executablePath: await electronExecutable(),
    args: [
      packagePath(),
      `--user-data-dir=${userData}`,
      `--force-device-scale-factor=${scale}`,
      '--disable-gpu',
      ...args,
    ],
    env,
    cwd,
    timeout: 120_000,
  });
  const page = await app.firstWindow({ timeout: 120_000 });
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.waitForSelector('#root > *', { state: 'attached', timeout: 120_000 });
  await app.evaluate(
    ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setContentSize(size.width, size.height),
    { width, height },
  );

  return {
    app,
    page,
    userData,
    env,
    errors,
    answerDialog: (...paths) =>
      app.evaluate(({ dialog }, filePaths) => {
        const canceled = filePaths.length === 0;
        dialog.showOpenDialog = async () => ({ canceled, filePaths });
        dialog.showSaveDialog = async () => ({ canceled, filePath: filePaths[0] ?? '' });
      }, paths),
    async drop(...files) {
      const session = await page.context().newCDPSession(page);
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
        await session.send('Input.dispatchDragEvent', { type, x: width / 2, y: height / 2, data });
      }
      await session.detach();
    },
    async close() {
      await app.close();
      display.close();
      if (!options.userData) await rm(userData, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
