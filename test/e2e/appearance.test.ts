import { expect, test } from 'vitest';
import { toMatchImage } from '../../app/checks/matcher.ts';
import { openWindow } from './support/scene.ts';

expect.extend({ toMatchImage });

const WORKSPACES = ['Planes', 'Resize', 'Distance', 'Compare'];

test('the panes of each workspace look as they did', async () => {
  const { page, ui } = await openWindow([]);
  for (const workspace of WORKSPACES) {
    await ui.click('tab', workspace);
    await ui.idle();
    // The share allows for text, which each machine's font settings draw a little differently.
    await expect(await page.locator('.arrangement').screenshot()).toMatchImage(
      `baselines/${workspace.toLowerCase()}.png`,
      {
        tolerance: { perceptual: 0.1, maxShare: 0.01 },
      },
    );
  }
});

test.for([
  [900, 560],
  [1280, 720],
])('no bar, field or table is clipped at %ix%i', async (size) => {
  const { page, ui } = await openWindow([], { size });
  for (const workspace of WORKSPACES) {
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
