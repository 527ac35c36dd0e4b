// Works the desktop's own file dialog with real keys.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Waits for the dialog with this title, and saves under `path`, or under the offered name. */
export async function saveInDialog(env: Record<string, string>, title: string, path?: string): Promise<void> {
  const xdotool = async (...args: string[]) => (await promisify(execFile)('xdotool', args, { env })).stdout.trim();
  const [id] = (await xdotool('search', '--sync', '--onlyvisible', '--name', `^${title}`)).split('\n');
  // No window manager gives it the focus.
  await xdotool('mousemove', '--window', id, '200', '4', 'windowfocus', '--sync', id, 'sleep', '0.5');
  if (path) {
    await xdotool('key', 'ctrl+a');
    await xdotool('type', '--delay', '4', path);
  }
  // The first click closes any list of completions, and the second is on Save.
  const [width, height] = (await xdotool('getwindowgeometry', id))
    .match(/(\d+)x(\d+)/)
    .slice(1)
    .map(Number);
  for (const x of [width / 2, width - 45]) {
    await xdotool('sleep', '0.3', 'mousemove', '--window', id, `${x}`, `${height - 24}`, 'click', '1');
  }
}
