import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const ramp = () => paint(scratch('ramp.png'), [64, 32], (x) => 4 * x);

test('a slider has a field, fine steps and a reset, and a drag is one step of undo', async () => {
  const { page, ui } = await openWindow([await ramp(), '--workspace', 'resize']);
  const shift = () => ui.field('Shift x').inputValue();
  const thumb = page.getByRole('slider', { name: 'Shift x' });
  await thumb.press('ArrowRight');
  await ui.field('Shift x').press('Alt+ArrowUp');
  expect(await shift()).toBe('0.011');

  const { x, y } = await thumb.boundingBox();
  await ui.drag([x + 5, y + 5], [x + 35, y + 5]);
  const dragged = await shift();
  expect(Number(dragged)).toBeGreaterThan(0.5);
  await page.keyboard.press('Control+z');
  expect(await shift()).toBe('0.011');
  await page.keyboard.press('Control+Shift+z');
  expect(await shift()).toBe(dragged);
  await ui.click('button', 'Reset Shift x');
  expect(await shift()).toBe('0');

  for (const [typed, taken] of [
    ['3/4', '0.75'],
    ['0,125', '0.125'],
    ['wide', '0.125'],
  ]) {
    await ui.type('Factor x', typed);
    expect(await ui.field('Factor x').inputValue()).toBe(taken);
  }
  await expect.poll(() => ui.summary('result')).toBe('8×16 u8');

  // A click on another pane takes what was typed, for the pane that it was typed for.
  await ui.field('Exposure').fill('2');
  await ui.activate('source');
  expect(await ui.field('Exposure').inputValue()).toBe('0');
  await ui.activate('result');
  expect(await ui.field('Exposure').inputValue()).toBe('2');
});

test('one list of commands feeds the menu, the palette and the shortcut sheet', async () => {
  const colour = await paint(scratch('colour.png'), [8, 4], (x) => [x, 0, 9]);
  const { app, page, ui } = await openWindow([colour, '--workspace', 'planes']);
  await app.evaluate(({ Menu }) => {
    const pane = Menu.getApplicationMenu().items.find(({ label }) => label.replace('&', '') === 'Pane');
    pane.submenu.items.find(({ label }) => label === 'Duplicate pane').click();
  });
  await expect.poll(ui.titles).toEqual(['Source', 'Y', 'Y', 'Cb', 'Cr']);

  await page.keyboard.press('Control+k');
  await page.keyboard.type('distance worksp');
  await page.keyboard.press('Enter');
  await expect.poll(ui.titles).toEqual(['Mask', 'Distance field']);

  await page.keyboard.press('Shift+?');
  expect(await page.getByRole('dialog').textContent()).toMatch(/Duplicate pane (Ctrl|⌘)D/);
});

test('every control can be reached by Tab, and has a name', async () => {
  const { page } = await openWindow([await ramp(), '--workspace', 'resize']);
  const reached = new Set<string>();
  for (let press = 0; press < 120; press++) {
    await page.keyboard.press('Tab');
    reached.add(
      await page.evaluate(() => {
        const focused = document.activeElement as HTMLInputElement;
        return (
          (focused.ariaLabel ?? focused.labels?.[0]?.textContent ?? focused.textContent).trim() ||
          `unnamed ${focused.outerHTML}`
        );
      }),
    );
  }
  expect([...reached]).toEqual(
    expect.arrayContaining(['Resize', 'Close pane', 'Factor x', 'Filter', 'Match NPP', 'Gamma']),
  );
  expect([...reached].filter((name) => name.startsWith('unnamed'))).toEqual([]);
});

test('an error stays in its own pane, and slow work can be cancelled', async () => {
  const damaged = scratch('damaged.png');
  writeFileSync(damaged, Buffer.from('89504e470d0a1a0a0000', 'hex'));
  const { page, ui } = await openWindow([await ramp(), damaged, '--workspace', 'compare']);
  expect(await ui.pane('reference').getByRole('alert').textContent()).toContain('damaged.png');
  expect(await ui.colour('actual', [10, 1], [64, 32])).toEqual([40, 40, 40]);

  // Work is slow for as long as the page's requests are held back.
  await ui.activate('actual');
  await page.evaluate(() => {
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message) {
      if (message?.name !== 'render' || window.released) postMessage.call(this, message);
    };
  });
  await ui.type('Exposure', 1);
  await ui.pane('actual').getByRole('progressbar').waitFor({ state: 'attached' });
  await ui.pane('actual').getByRole('button', { name: 'Cancel' }).click();
  await page.evaluate(() => Object.assign(window, { released: true }));
  await ui.pane('actual').getByRole('button', { name: 'Try again' }).click();
  expect(await ui.colour('actual', [10, 1], [64, 32])).toEqual([80, 80, 80]);
});

test('no control can leave a state that cannot be saved', async () => {
  const tiny = await paint(scratch('tiny.png'), [2, 2], () => 90);
  const { page, ui, answerDialog } = await openWindow([tiny, '--workspace', 'resize']);
  for (const [typed, taken] of [
    ['1e6', '10000'],
    ['0', '0.0001'],
  ]) {
    await ui.type('Factor x', typed);
    expect(await ui.field('Factor x').inputValue()).toBe(taken);
  }
  // Filling this width implies a factor past the limit, which setting the other axis would write down.
  await ui.click('button', 'Size, regions and edges');
  await ui.type('Result width', 30_000);
  await expect.poll(() => ui.field('Factor x').inputValue()).toBe('15000');
  const before = await ui.field('Factor y').inputValue();
  await ui.type('Factor y', 3);
  await page
    .getByText('Nothing was changed (factor: expected a number from 0.0001 to 10000).', { exact: true })
    .waitFor();
  expect(await ui.field('Factor y').inputValue()).toBe(before);

  await answerDialog(scratch('limits.planescope'));
  await page.keyboard.press('Control+s');
  await page.getByText('Saved limits.planescope.', { exact: true }).waitFor();
});

test('a step that is added comes into view', async () => {
  const { page, ui } = await openWindow([await ramp(), '--workspace', 'resize'], { size: [1280, 720] });
  for (const name of ['Convert type', 'Distance field']) {
    await ui.click('button', 'Add step');
    await page.getByRole('menuitem', { name }).click();
    await ui.idle();
    const { y, height } = await page.getByRole('group', { name, exact: true }).boundingBox();
    expect([y > 0, y + height < 720]).toEqual([true, true]);
  }
});
