import { pathToFileURL } from 'node:url';
import { launch } from '../e2e/support/launch.ts';

/** Opens a file in an ordinary browser window of our Electron, apart from the app's confined one. */
export async function browse(path: string, size: [number, number], scale = 1) {
  const { app, close } = await launch({ size, scale });
  const opened = app.waitForEvent('window');
  await app.evaluate(async ({ BrowserWindow }, [width, height]) => {
    const window = new BrowserWindow({ width, height, frame: false, webPreferences: { partition: 'browser' } });
    await window.loadURL('about:blank');
  }, size);
  const page = await opened;
  const [errors, requests]: string[][] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  return { page, errors, requests, close };
}
