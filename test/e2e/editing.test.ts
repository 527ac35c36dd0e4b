import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { definitionOf } from '../../app/model/recipe.ts';
import { scratchFolder } from '../support/files.ts';
import { remembered } from './support/host.ts';
import { launch } from './support/launch.ts';
import { reviewer } from './support/review.ts';
import { openWindow, paint } from './support/scene.ts';
import { drive } from './support/window.ts';

const scratch = scratchFolder();
const SIZE = [8, 4];
const flat = (name: string, level: number) => paint(scratch(name), SIZE, () => [level, level, level]);
const levelIn = (ui, pane: string) => expect.poll(async () => (await ui.colour(pane, [1, 1], SIZE))[0]);

function encoded(name: string, size: string, format: string) {
  const options = `-v error -f lavfi -i testsrc=${size} -frames:v 1 -strict -1 -pix_fmt ${format}`;
  execFileSync('ffmpeg', [...options.split(' '), scratch(name)]);
  return scratch(name);
}

/** Frame n is all 50 + n. */
function clip(name: string, frames: number) {
  const path = scratch(`${name}_8x4_gray.raw`);
  writeFileSync(
    path,
    Uint8Array.from({ length: 32 * frames }, (_, i) => 50 + (i >> 5)),
  );
  return path;
}

test('clips that become a pair meet at one frame, and undo leaves it alone', async () => {
  const { page, ui, drop } = await openWindow([clip('first', 20), '--workspace', 'planes']);
  await ui.type('Frame', 17);
  await drop(clip('copy', 20));
  await page.locator('.file').nth(1).waitFor();
  await page.locator('.file').first().click({ button: 'right' });
  await page.keyboard.press('Control+4');
  for (const side of ['actual', 'reference']) await levelIn(ui, side).toBe(67);
  await page.getByText('All 20 frames').first().waitFor();
  await levelIn(ui, 'difference').toBe(0);

  await ui.activate('actual');
  await page.keyboard.press('e');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Control+z');
  for (const side of ['actual', 'reference']) await levelIn(ui, side).toBe(68);

  await drop(clip('short', 10));
  for (const side of ['actual', 'reference']) await levelIn(ui, side).toBe(59);
});

test('a file that lacks its frame keeps its controls, also after a restart', async () => {
  const userData = scratch('profile');
  const first = await launch({ args: [clip('rewritten', 20), '--workspace', 'planes'], userData });
  try {
    await drive(first.page).type('Frame', 17);
    clip('rewritten', 10);
    await first.page.getByText('of 0–9').waitFor();
    await remembered(userData).toMatch(/: ?17/);
  } finally {
    await first.close();
  }
  const { page, ui } = await openWindow([], { userData });
  await ui.click('button', 'Previous frame');
  await levelIn(ui, 'source').toBe(59);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a still that is opened at a frame leads back to its only one', async () => {
  const { ui } = await openWindow([await flat('still.png', 70), '--frame', '3', '--workspace', 'planes']);
  await ui.click('button', 'Previous frame');
  await levelIn(ui, 'source').toBe(70);
});

test("a check's two frames of one clip stay apart in Compare, and each can be moved", async () => {
  const path = clip('self', 4);
  const [actual, baseline] = [1, 0].map((frame) => ({ source: { path, frame }, steps: [] }));
  writeFileSync(scratch('suite.json'), JSON.stringify({ version: 1, checks: [{ name: 'still', actual, baseline }] }));
  const { page, ui } = await openWindow([scratch('suite.json')]);
  await expect.poll(reviewer(page).shown).toBe('still');
  await ui.run("Open the check's files in Compare");
  await ui.type('Frame', 3);
  await levelIn(ui, 'actual').toBe(53);
  await levelIn(ui, 'reference').toBe(50);
  await expect.poll(reviewer(page).verdict).toMatch(/^Fail/);
  expect(await page.locator('.file b').allTextContents()).toContain('self_8x4_gray.raw, frame 3');
  await ui.type('Frame', 0);
  await expect.poll(reviewer(page).verdict).toMatch(/^Pass.*Frame 0: equal/);
});

test('arrangements, pitches, factors, regions and crops keep what was set', async () => {
  const photo = encoded('photo.jpg', '64x48', 'yuvj420p');
  const { page, ui } = await openWindow([photo, '--workspace', 'planes']);
  const matrix = () => page.getByRole('combobox', { name: 'Matrix', exact: true }).locator(':checked').textContent();
  await ui.run('Add step: Flip');
  await ui.click('radio', 'Round trip');
  await ui.choose('Matrix', 'bt709');
  await ui.click('radio', "Y'CbCr");
  expect([await matrix(), await page.locator('.step h3').allTextContents()]).toEqual([
    'BT.709',
    expect.arrayContaining(['Flip']),
  ]);
  await ui.choose('Matrix', 'bt2020');
  await ui.click('radio', 'Round trip');
  expect(await matrix()).toBe('BT.2020');

  await page.getByText('Storage', { exact: true }).click();
  await ui.type('Pitch of Y', 128);
  await ui.choose('Subsampling', '444');
  await ui.idle();
  expect([await ui.field('Pitch of Cb').inputValue(), await page.getByRole('alert').count()]).toEqual(['', 0]);

  await ui.click('tab', 'Resize');
  await ui.type('Factor x', 2);
  await ui.click('switch', 'Same factor on both axes');
  await expect.poll(() => ui.summary('result')).toMatch(/^128×96/);
  await ui.activate('source');
  await ui.activate('result');
  await ui.type('Factor y', 0.25);
  await expect.poll(() => ui.summary('result')).toMatch(/^16×12/);

  await ui.activate('source');
  await ui.run('Select the visible region');
  await ui.type('Region x', 100);
  await page.getByText('None of it lies in the image.').waitFor();
  await ui.type('Region x', 11);
  await page.getByText('Only 53×48 of it lies in the image.').waitFor();
  expect(await ui.field('Region width').inputValue()).toBe('64');
  await ui.type('Region width', 21);
  await ui.click('button', 'Crop');
  await expect.poll(() => ui.summary('source')).toMatch(/^22×48/);
  expect(await ui.field('Keep x').inputValue()).toBe('10');

  // Its own editor has the coding alone.
  await ui.run(`Add step: ${definitionOf({ op: 'assume' }).label}`);
  for (const name of ['Matrix', 'Primaries']) {
    await expect.poll(() => page.locator('.step').getByRole('combobox', { name, exact: true }).count()).toBe(1);
  }
});

test('files of one name are told apart, closing freezes nothing, and the palette finds what is meant', async () => {
  for (const folder of ['r1', 'r2']) mkdirSync(scratch(folder));
  const long = 'a_rather_long_name_of_a_render_0042_with_denoising.png';
  const files = [await flat('r1/out.png', 40), await flat('r2/out.png', 90)];
  const { page, ui, drop } = await openWindow([...files, '--workspace', 'compare']);
  expect(await page.locator('.file b').allTextContents()).toEqual(['r1/out.png', 'r2/out.png']);
  expect(await page.locator('.pane header .name').allTextContents()).toEqual(['r1/out.png', 'r2/out.png']);

  const deep = encoded('deep.y4m', '1920x1080', 'yuv420p10le');
  await drop(deep);
  await page.locator('.file').getByText('10 bits').waitFor();
  await drop(await flat(long, 10));
  const cut = (all) =>
    all.filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight).map((e) => e.textContent);
  await page.locator('.file').nth(3).waitFor();
  expect(await page.locator('.file :is(.format, .name > span)').evaluateAll(cut)).toEqual([
    'a_rather_long_name_of_a_render_',
    '_with_denoising',
  ]);

  await ui.click('tab', 'Planes');
  await ui.idle();
  const header = ui.pane('source').locator('.name > span');
  expect(await header.evaluateAll(cut)).toEqual(['a_rather_long_name_of_a_render_', '_with_denoising']);
  await ui.click('radio', 'Round trip');
  await ui.activate('source');
  await ui.run('Close pane');
  await page.keyboard.press('2');
  await levelIn(ui, 'back').toBe(90);
  await page.getByRole('combobox', { name: 'Input' }).selectOption({ label: 'r1/out.png' });
  await page.locator('.file').first().hover();
  await ui.click('button', 'Close r1/out.png');
  await ui.pane('back').getByText("This pane's file has been closed.").waitFor();
  await ui.pane('difference').getByText("The Round trip pane's file has been closed.").waitFor();
  await page.keyboard.press('Control+z');
  await levelIn(ui, 'back').toBe(40);

  await page.keyboard.press('Control+k');
  async function found(text: string) {
    await page.getByPlaceholder('Search commands').fill(text);
    return page.locator('[cmdk-item]').evaluateAll((all) => all.map((item) => item.dataset.value));
  }
  expect(await found('nan')).not.toContain('Next pane');
  expect(await found('srgb')).toContainEqual(expect.stringMatching(/^Add step: Transfer/));
  expect(await found('recent deep')).toEqual(['Open recent: deep.y4m']);
  await page.keyboard.press('Enter');
  await expect.poll(() => page.locator('.file[aria-current=true] b').textContent()).toBe('deep.y4m');
});
