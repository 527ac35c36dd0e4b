// Real key presses, through the X server and its keyboard layout.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const flat = (name: string, level: number) => paint(scratch(name), [12, 6], () => [level, level, level]);

/** X's codes of the keys that a US keyboard labels so. */
const PLACES = {
  1: 10,
  2: 11,
  5: 14,
  6: 15,
  9: 18,
  minus: 20,
  w: 25,
  e: 26,
  y: 29,
  ']': 35,
  z: 52,
  m: 58,
  ctrl: 37,
  shift: 50,
  altgr: 108,
};

function keyboardOf({ env }) {
  const xdotool = (...args: string[]) => execFileSync('xdotool', args, { env, encoding: 'utf8' }).trim();
  xdotool('search', '--sync', '--onlyvisible', '--name', 'Planescope', 'windowfocus', '--sync');
  return {
    xdotool,
    layout: (name: string) => execFileSync('setxkbmap', [name], { env }),
    press(...places: (keyof typeof PLACES)[]) {
      const codes = places.map((place) => String(PLACES[place]));
      xdotool(...codes.flatMap((code) => ['keydown', code]), ...codes.reverse().flatMap((code) => ['keyup', code]));
    },
  };
}

const shownTab = (page) => page.getByRole('tab', { selected: true }).textContent();

test('shortcuts follow the letters, digits and signs of French, German and Russian keyboards', async () => {
  const files = [await flat('a.png', 40), await flat('b.png', 90)];
  const window = await openWindow([...files, '--workspace', 'planes']);
  const { page, ui } = window;
  const { layout, press } = keyboardOf(window);
  const exposure = () => expect.poll(() => ui.field('Exposure').inputValue());
  const active = () => expect.poll(() => page.locator('.pane[data-active=true]').getAttribute('data-pane'));
  const file = () => expect.poll(() => page.locator('.file[aria-current=true] b').textContent());

  for (const [name, z] of [
    ['fr', 'w'],
    ['de', 'y'],
    ['ru', 'z'],
  ] as const) {
    layout(name);
    press('e');
    await exposure().toBe('0.5');
    press('ctrl', z);
    await exposure().toBe('0');
    press('ctrl', 'shift', z);
    await exposure().toBe('0.5');
    press('shift', 'e');
    await exposure().toBe('0');
    expect(await ui.titles()).toHaveLength(4);
  }
  press(']');
  await active().toBe('cb');
  layout('de');
  press('altgr', 9);
  await active().toBe('cr');

  layout('fr');
  press('altgr', 5);
  await active().toBe('cb');
  press(2);
  await file().toBe('b.png');
  press('shift', 1);
  await file().toBe('a.png');
  const { width } = await ui.box('cb');
  press(6);
  await expect.poll(async () => (await ui.box('cb')).width).toBeLessThan(width);
  press('shift', 'm');
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
  await page.keyboard.press('Escape');

  press('e');
  await exposure().toBe('0.5');
  press('ctrl', 5);
  await expect.poll(() => shownTab(page)).toBe('Review');
  press('ctrl', 'w');
  await page.locator('.toast').getByText('Undone in the Planes workspace.').waitFor();
  press('ctrl', 'shift', 'w');
  await page.locator('.toast').getByText('Redone in the Planes workspace.').waitFor();
  expect(await shownTab(page)).toBe('Review');
});

test('a command first commits what is typed', async () => {
  const window = await openWindow([await flat('typed.png', 40), '--workspace', 'resize']);
  const { app, page, ui, answerDialog } = window;
  const { xdotool } = keyboardOf(window);
  async function typeThen(text: string, ...keys: string[]) {
    await ui.field('Factor x').fill('');
    xdotool('type', text);
    await expect.poll(() => ui.field('Factor x').inputValue()).toBe(text);
    for (const key of keys) xdotool('key', key);
  }

  await answerDialog(scratch('narrow.npy'));
  await typeThen('2/3', 'ctrl+e');
  await expect.poll(() => existsSync(scratch('narrow.npy'))).toBe(true);
  expect(readFileSync(scratch('narrow.npy'), 'latin1')).toContain("'shape': (3, 8, 3)");

  const [atOnce, later] = [scratch('at-once.png'), scratch('later.png')];
  await answerDialog(atOnce);
  await typeThen('4', 'ctrl+shift+e');
  await expect.poll(() => existsSync(atOnce)).toBe(true);
  await answerDialog(later);
  await ui.run('Export picture…');
  await expect.poll(() => existsSync(later)).toBe(true);
  expect(readFileSync(atOnce)).toEqual(readFileSync(later));

  await typeThen('1.25', 'ctrl+shift+c');
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toContain('1.25');

  await typeThen('2/', 'ctrl+3');
  await page.locator('.toast').getByText('"2/" is not a number.').waitFor();
  expect(await shownTab(page)).toBe('Resize');

  await typeThen('2', 'ctrl+3');
  await expect.poll(() => shownTab(page)).toBe('Distance');
  await ui.click('tab', 'Resize');
  await expect.poll(() => ui.summary('result')).toMatch(/^24×3/);

  await typeThen('3');
  await ui.click('tab', 'Distance');
  await ui.click('tab', 'Resize');
  await expect.poll(() => ui.summary('result')).toMatch(/^36×3/);
});
