import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { toMatchImage } from '../../app/checks/matcher.ts';
import { openWindow } from './support/scene.ts';

expect.extend({ toMatchImage });

const WORKSPACES = ['Planes', 'Resize', 'Distance', 'Compare'];

/** Each machine's font settings draw text a little differently, so only the pictures are held to every pixel. */
const WITH_TEXT = { tolerance: { perceptual: 0.1, maxShare: 0.01 } };

async function picturesOnly(page: Page) {
  const { x: left, y: top } = await page.locator('.arrangement').boundingBox();
  const texts = await page.locator('.pane > header, .pane > footer').all();
  const ignore = (await Promise.all(texts.map((text) => text.boundingBox()))).map(({ x, y, width, height }) => ({
    x: Math.floor(x - left),
    y: Math.floor(y - top),
    width: Math.floor(width),
    height: Math.floor(height),
  }));
  // The backends may round a colour to either side.
  return { ignore, tolerance: { maxAbs: 2 } };
}

test('the panes of each workspace look as they did', async () => {
  const { page, ui } = await openWindow([]);
  for (const workspace of WORKSPACES) {
    await ui.click('tab', workspace);
    await ui.idle();
    const picture = await page.locator('.arrangement').screenshot();
    for (const options of [await picturesOnly(page), WITH_TEXT]) {
      await expect(picture).toMatchImage(`baselines/${workspace.toLowerCase()}.png`, options);
    }
  }
});

test('a lost contour would be noticed', async () => {
  const { page, ui } = await openWindow(['--workspace', 'distance']);
  await ui.click('switch', 'Zero contour');
  await ui.idle();
  const picture = await page.locator('.arrangement').screenshot();
  await expect(picture).not.toMatchImage('baselines/distance.png', await picturesOnly(page));
  await ui.click('switch', 'Zero contour');
  await ui.idle();
  const restored = await page.locator('.arrangement').screenshot();
  await expect(restored).toMatchImage('baselines/distance.png', await picturesOnly(page));
});

// The least width of each of the top bar's three forms.
test.for([
  [900, 560],
  [980, 560],
  [1280, 720],
])('no bar, field or table is clipped at %ix%i', async (size) => {
  const { page, ui } = await openWindow([], { size });
  for (const workspace of ['View', ...WORKSPACES]) {
    await ui.click('tab', workspace);
    await ui.idle();
    const clipped = await page
      .locator('.top-bar, .status-bar, .pane > header, .inspector-sections, .row, .row-label, .field, .figures')
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML),
      );
    expect(clipped).toEqual([]);
  }
});
