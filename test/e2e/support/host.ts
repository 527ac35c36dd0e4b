// Talks to the main process as the page does, for tests of the host alone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { expect } from 'vitest';

/** Sends one call over a port of its own. Rejects with the host's sentence. */
export function call(page: Page, name: string, params: unknown = {}) {
  return page.evaluate(
    (message) =>
      new Promise((resolve, reject) => {
        const onPort = ({ ports: [port] }) => {
          port.onmessage = ({ data }) => (data.problem ? reject(new Error(data.problem.text)) : resolve(data.result));
          port.postMessage(message);
        };
        window.addEventListener('message', onPort, { once: true });
        window.planescope.connect();
      }),
    { id: 1, name, params },
  );
}

export const recipeOf = (path: string) => ({ source: { path }, steps: [] });

/** Runs in the page: the colour near the middle of the first pane, clear of the grid lines that cross there. */
export function middleColour(): number[] | undefined {
  const canvas = document.querySelector<HTMLCanvasElement>('.pane canvas');
  const pixel = canvas?.getContext('2d').getImageData(canvas.width / 2 + 4, canvas.height / 2 + 4, 1, 1);
  return pixel && [...pixel.data.slice(0, 3)];
}

/** Starts a command that opens the window, and attaches to its page from outside. Fused apps allow no other way. */
export async function attach(command: string, args: string[], options: object) {
  const child = spawn(command, [...args, '--remote-debugging-port=0', '--disable-gpu'], options);
  const exit = once(child, 'exit');
  const address = await new Promise<string>((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (chunk) => {
      log += chunk;
      const found = log.match(/ws:\/\/\S+\n/);
      if (found) resolve(found[0].trim());
    });
    exit.then(() => reject(new Error(log)), reject);
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  return {
    page: context.pages()[0] ?? (await context.waitForEvent('page')),
    async close() {
      child.kill();
      await exit;
    },
  };
}

/** An expectation about the text of the last state, as it is on disk. */
export function remembered(userData: string) {
  const state = join(userData, 'state.json');
  return expect.poll(() => (existsSync(state) ? readFileSync(state, 'utf8') : ''));
}
