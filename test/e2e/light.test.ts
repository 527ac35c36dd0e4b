import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [8, 4] as const;

test('the chip changes how a file is read, the probe gives nits, and scopes are ruled', async () => {
  const path = scratch('grey_8x4_yuv444p10le.yuv');
  // PQ's code for 100 nits.
  writeFileSync(path, new Uint16Array(96).fill(512).fill(509, 0, 32));
  const { page, ui } = await openWindow([path, '--workspace', 'planes']);
  const chip = page.locator('[data-pane="source"] .reading-chip');
  async function choose(name: string, role: 'menuitem' | 'menuitemcheckbox' = 'menuitemcheckbox') {
    await chip.click();
    await page.getByRole(role, { name, exact: true }).click();
    await ui.idle();
    return [await chip.textContent(), (await ui.colour('source', [1, 1], SIZE))[0]];
  }
  expect(await chip.textContent()).toBe('BT.601, assumed');
  expect(await choose('PQ')).toEqual(['PQ, as set · BT.2020, assumed', 186]);
  await ui.hover('source', [1, 1], SIZE);
  await expect.poll(() => ui.reading('source')).toBe('1, 1 Y 509 Cb 512 Cr 512 nits 99.91');
  expect(await ui.reading('y')).toBe('1, 1 Y 509');
  expect(await choose('Show the stored codes')).toEqual(['stored codes', 130]);
  await choose('Show the stored codes');

  await ui.activate('source');
  await ui.run('Add waveform');
  await expect.poll(() => page.locator('.graticule text').allTextContents()).toContain('203 nits');
  expect(await choose('Read as at first', 'menuitem')).toEqual(['BT.601, assumed', 130]);
  await expect.poll(() => page.locator('.graticule .limit + text').allTextContents()).toEqual(['0%', '100%']);
});
