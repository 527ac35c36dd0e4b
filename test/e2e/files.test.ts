import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open, readSamples } from '../../app/index.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { launch } from './support/launch.ts';
import { openWindow, paint } from './support/scene.ts';
import { drive } from './support/window.ts';

const scratch = scratchFolder();
const SIZE = [8, 4];
const flat = (name: string, level: number) => paint(scratch(name), SIZE, () => [level, level, level]);
const greyIn = async (ui, pane = 'source') => (await ui.colour(pane, [1, 1], SIZE))[0];
const rows = (page) => page.locator('.file b').allTextContents();
const clipboardOf = (app) => app.evaluate(({ clipboard }) => clipboard.readText());

test('a dropped folder replaces the samples, and keys and right-clicks pick from it', async () => {
  mkdirSync(scratch('shots'));
  for (const index of [1, 2, 10]) await flat(`shots/${index}.png`, 20 * index);
  const { page, ui, drop } = await openWindow([]);
  expect(await rows(page)).toEqual(['sunset.png', 'sunset-twin.png']);
  await drop(scratch('shots'));
  await expect.poll(() => rows(page)).toEqual(['1.png', '2.png', '10.png']);
  const thumbnail = (canvas) => canvas.getContext('2d').getImageData(24, 18, 1, 1).data[0];
  await expect.poll(() => page.locator('.file canvas').last().evaluate(thumbnail)).toBe(200);
  await page.keyboard.press('ArrowDown');
  expect(await greyIn(ui)).toBe(40);
  await page.keyboard.press('3');
  await page.locator('.file').first().click({ button: 'right' });
  await ui.click('tab', 'Compare');
  expect([await greyIn(ui, 'actual'), await greyIn(ui, 'reference')]).toEqual([200, 20]);
  await page.keyboard.press('Delete');
  expect(await rows(page)).toEqual(['1.png', '2.png']);
  await page.keyboard.press('Control+z');
  expect(await rows(page)).toHaveLength(3);
});

test('a pane leaves as data, as a picture, as a command with the same bytes, and as an NPP call', async () => {
  const path = await paint(scratch('ramp.png'), SIZE, (x, y) => [30 * x, 60 * y, 0]);
  const { app, page, ui, answerDialog } = await openWindow([path, '--workspace', 'resize']);
  const exported = async (command: string, name: string) => {
    await answerDialog(scratch(name));
    await ui.run(command);
    await page.getByText(`Saved ${name}.`, { exact: true }).waitFor();
    return open(scratch(name));
  };
  expect(await exported('Export data…', 'data.npy')).toMatchObject({ width: 4, height: 2 });
  const picture = await exported('Export picture…', 'picture.png');
  const [x, y] = [picture.width >> 1, picture.height >> 1];
  expect((await readSamples(picture, 'r'))[y * picture.width + x]).toBe((await ui.drawnAt('result', [x, y]))[0]);
  // The two landscape panes stand one above the other.
  const all = await exported('Export all panes…', 'all.png');
  expect(all.width).toBe(picture.width);
  expect(all.height).toBeGreaterThan(2 * picture.height);

  await ui.run('Copy as a command');
  await expect.poll(() => clipboardOf(app)).toMatch(/^planescope resize /);
  const [, ...args] = (await clipboardOf(app)).split(' ');
  planescope(args, { cwd: scratch() });
  expect(readFileSync(scratch(args.at(-1)))).toEqual(readFileSync(scratch('data.npy')));
  await ui.choose('Filter', 'cubic');
  await ui.run('Copy as an NPP call');
  await expect.poll(() => clipboardOf(app)).toMatch(/nppiResizeSqrPixel_8u_C3R.*NPPI_INTER_CUBIC/s);
});

test('a copied picture can be pasted back', async () => {
  const { page, ui } = await openWindow([await flat('copied.png', 90)]);
  await ui.activate('source');
  await ui.run('Copy picture');
  await page.getByText('Copied the picture.', { exact: true }).waitFor();
  await page.keyboard.press('Control+v');
  await expect.poll(() => rows(page)).toEqual(['copied.png', expect.stringMatching(/^pasted-/)]);
  expect((await ui.colours('source'))['90,90,90']).toBeGreaterThan(1000);
});

test('a saved workspace moves with its folder, and a file that moved alone can be found', async () => {
  mkdirSync(scratch('project'));
  const { page, ui, answerDialog, drop } = await openWindow([await flat('project/a.png', 70), '--workspace', 'resize']);
  await ui.type('Factor x', 2);
  await answerDialog(scratch('project/work.planescope'));
  await ui.run('Save workspace…');
  await page.getByText('Saved work.planescope.', { exact: true }).waitFor();
  expect(JSON.parse(readFileSync(scratch('project/work.planescope'), 'utf8'))).toMatchObject({
    version: 2,
    document: { files: [{ source: { path: 'a.png' } }] },
  });

  await ui.run('Close all files');
  await ui.type('Factor x', 3);
  renameSync(scratch('project'), scratch('moved'));
  await drop(scratch('moved/work.planescope'));
  await expect.poll(() => ui.summary('result')).toMatch(/^16×/);

  await ui.run('Close all files');
  mkdirSync(scratch('copy'));
  renameSync(scratch('moved/work.planescope'), scratch('copy/work.planescope'));
  await drop(scratch('copy/work.planescope'));
  await answerDialog(scratch('moved/a.png'));
  await ui.pane('source').getByRole('button', { name: 'Find a.png…' }).click();
  await expect.poll(() => greyIn(ui)).toBe(70);
});

test('the last state returns after a quit, and a layout is remembered for its file', async () => {
  const userData = scratch('profile');
  const path = scratch('dump.bin');
  writeFileSync(
    path,
    Uint8Array.from({ length: 48 }, (_, i) => (i % 12 < 8 ? 150 : 0)),
  );
  const session = async (args: string[], use) => {
    const { page, close } = await launch({ args, userData });
    await use(drive(page), page).finally(close);
  };
  await session([path], async (ui, page) => {
    const alert = () => ui.pane('source').getByRole('alert').textContent();
    await ui.idle();
    expect(await alert()).toMatch(/^dump.bin (needs a raw layout|does not say how)[^-]*$/);
    await ui.choose('Format', 'gray');
    for (const [name, value] of Object.entries({ Width: 8, Height: 4, Pitch: 12, Rows: '', Offset: '' }))
      await ui.type(name, value);
    await ui.type('Pitch', 5);
    await expect
      .poll(alert)
      .toMatch(/^This layout cannot be used\.[^-]*pitch of plane y is 5, but a row needs 8 bytes\.$/);
    await ui.type('Pitch', 12);
    expect(await greyIn(ui)).toBe(150);
    await ui.click('tab', 'Resize');
    await page.waitForTimeout(500);
  });
  await session([], async (ui, page) => {
    expect([await ui.titles(), await greyIn(ui)]).toEqual([['Source', expect.any(String)], 150]);
    await ui.run('Close all files');
    await page.getByRole('button', { name: 'dump.bin', exact: true }).click();
    await expect.poll(() => ui.field('Pitch').inputValue()).toBe('12');
  });
});

test('a sequence steps, scrubs and plays, and an assumed range can be changed', async () => {
  const path = scratch('clip_8x4_yuv420p.yuv');
  writeFileSync(
    path,
    Uint8Array.from({ length: 48 * 5 }, (_, i) => (i % 48 < 32 ? 100 + Math.floor(i / 48) : 128)),
  );
  const { page, ui } = await openWindow([path, '--workspace', 'planes']);
  await page.keyboard.press('ArrowRight');
  await expect.poll(() => greyIn(ui, 'y')).toBe(101);
  await page.getByRole('slider', { name: 'Scrub' }).press('End');
  await expect.poll(() => greyIn(ui, 'y')).toBe(104);
  expect(await greyIn(ui)).toBe(102);
  await ui.choose('Its range', 'full');
  expect(await greyIn(ui)).toBe(104);
  await ui.click('button', 'Next frame');
  await page.keyboard.press('Space');
  await page.waitForFunction(() => document.querySelector<HTMLInputElement>('[aria-label=Frame]').value === '2');
  await page.keyboard.press('Space');
  await ui.idle();
  expect(await greyIn(ui, 'y')).toBe(100 + Number(await ui.field('Frame').inputValue()));
});

test('the welcome state teaches the three traps', async () => {
  const { page, ui } = await openWindow([]);
  const learn = (title: RegExp) =>
    page.getByRole('region', { name: 'Welcome' }).getByRole('button', { name: title }).click();
  await learn(/wrong pitch/);
  await page
    .getByRole('note')
    .getByText(/12960 bytes are left over/)
    .waitFor();
  await page.getByRole('group', { name: 'Candidates' }).getByRole('button').first().click();
  await expect.poll(() => ui.field('Pitch').inputValue()).toBe('512');

  await learn(/half texel/);
  const inChecks = (pane: string) => ui.colour(pane, [5, 6], [32, 18]);
  expect(await inChecks('centre')).toEqual(await inChecks('source'));
  expect(await inChecks('corner')).toEqual([128, 128, 128]);

  await learn(/all-negative/);
  await expect
    .poll(() => ui.pane('field').getByRole('alert').textContent())
    .toMatch(/nothing inside.*Use threshold 0\.45/);
  await ui.click('button', 'Reset Threshold');
  await expect.poll(() => ui.pane('field').getByRole('alert').count()).toBe(0);
});

test('a lesson takes its threshold with it', async () => {
  const { page, ui, drop } = await openWindow([]);
  await ui.run('Trap: An all-negative field');
  expect(await ui.field('Threshold').inputValue()).toBe('1');
  await drop(await paint(scratch('own.png'), SIZE, (x) => (x < 4 ? 200 : 0)));
  await expect.poll(() => rows(page)).toEqual(['own.png']);
  await expect.poll(() => ui.field('Threshold').inputValue()).toBe('100');
});

test('the last good picture of a damaged or moved file is marked, and the file can be found', async () => {
  const path = await flat('live.png', 70);
  const whole = readFileSync(path);
  const { page, ui, answerDialog } = await openWindow([path, await flat('ref.png', 60), '--workspace', 'compare']);
  const listed = () => page.locator('.file .warning').allTextContents();
  const marks = async () => [await page.getByRole('status', { name: 'Out of date' }).allTextContents(), await listed()];
  writeFileSync(path, whole.subarray(0, 45));
  await expect
    .poll(marks)
    .toEqual([[expect.stringMatching(/^live.png is a damaged.* This is its last good picture/)], ['Cannot be read']]);
  expect(await greyIn(ui, 'actual')).toBe(70);
  writeFileSync(path, whole);
  await expect.poll(marks).toEqual([[], []]);

  renameSync(path, scratch('elsewhere.png'));
  const gone = [expect.stringMatching(/^live.png is gone/)];
  await expect.poll(marks).toEqual([gone, ['Gone']]);
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect.poll(() => verdict.textContent()).toMatch(/No verdict.*See the note under the panes/);
  await answerDialog(scratch('elsewhere.png'));
  await page.getByRole('button', { name: 'Find live.png…' }).click();
  await expect.poll(() => rows(page)).toEqual(['elsewhere.png', 'ref.png']);
  await expect.poll(marks).toEqual([[], []]);
});
