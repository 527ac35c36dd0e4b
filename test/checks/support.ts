import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { createImage } from '../../app/index.ts';
import { scratchFolder } from '../support/files.ts';

export const [WIDTH, HEIGHT] = [64, 48];
export const CLI = resolve('dist/cli.cjs');

/** RGBA samples of a light page with a dark bar, after `edit` has changed any pixel in place. */
export function pageSamples(edit = (_pixel, _x: number, _y: number) => {}) {
  const data = new Uint8Array(WIDTH * HEIGHT * 4);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const pixel = data.subarray(4 * (y * WIDTH + x), 4 * (y * WIDTH + x + 1));
      pixel.set(y >= 8 && y < 14 && x >= 6 && x < 50 ? [30, 40, 90, 255] : [240, 240, 236, 255]);
      edit(pixel, x, y);
    }
  }
  return data;
}

export const page = (edit?) => createImage({ width: WIDTH, height: HEIGHT, channels: 4, data: pageSamples(edit) });

/** Written by another program than ours. */
export const pagePng = (edit?, options = {}) =>
  PNG.sync.write({ width: WIDTH, height: HEIGHT, data: Buffer.from(pageSamples(edit)) }, options);

/** An edit that adds `amount` to one channel of one pixel. */
export const nudge =
  (atX: number, atY: number, amount = -1, channel = 0) =>
  (pixel, x: number, y: number) => {
    if (x === atX && y === atY) pixel[channel] += amount;
  };

/** Gives a function that makes a new folder of files. Objects are written as JSON. Call it outside of tests. */
export function trees() {
  const scratch = scratchFolder();
  let count = 0;
  return (files: Record<string, unknown>) => {
    const root = scratch(String(count++));
    const at = (...parts: string[]) => resolve(root, ...parts);
    mkdirSync(root);
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(at(name)), { recursive: true });
      writeFileSync(
        at(name),
        typeof content === 'string' || ArrayBuffer.isView(content) ? content : JSON.stringify(content),
      );
    }
    return at;
  };
}

/** Runs the command line so that file permissions hold, even for root. */
export function unprivileged(args: string[], cwd: string) {
  const drop = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const [program, ...rest] = [...drop, process.execPath, CLI, ...args];
  return spawnSync(program, rest, { cwd, encoding: 'utf8' });
}
