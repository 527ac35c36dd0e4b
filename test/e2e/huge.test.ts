import { closeSync, openSync, writeSync } from 'node:fs';
import { totalmem } from 'node:os';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow } from './support/scene.ts';

const scratch = scratchFolder();
const [WIDTH, HEIGHT] = [30000, 26000];

test.skipIf(totalmem() < 12 * 2 ** 30)('an image over 2 GiB opens, resizes, and gives its last pixel', async () => {
  const path = scratch(`sparse_${WIDTH}x${HEIGHT}_rgb24.raw`);
  const file = openSync(path, 'w');
  writeSync(file, Uint8Array.of(11, 22, 33), 0, 3, 3 * (WIDTH * HEIGHT - 1));
  closeSync(file);

  const { page, ui } = await openWindow([path, '--workspace', 'resize']);
  expect(await ui.summary('result')).toMatch(/^15000×13000/);
  await ui.activate('source');
  await page.keyboard.press('Control+g');
  await page.getByLabel('x, y').fill(`${WIDTH - 1}, ${HEIGHT - 1}`);
  await page.keyboard.press('Enter');
  await expect.poll(() => ui.reading('source')).toMatch(/11\D+22\D+33/);
  expect((await ui.colours('source'))['11,22,33']).toBeGreaterThan(0);
});
