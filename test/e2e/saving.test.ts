import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { saveInDialog } from './support/gtk.ts';
import { reviewer } from './support/review.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [8, 4];
const flat = (name: string, level: number) => paint(scratch(name), SIZE, () => [level, level, level]);
const rows = (page) => page.locator('.file b').allTextContents();
const ffmpeg = (...args: string[]) => execFileSync('ffmpeg', ['-v', 'error', ...args]);
const isPng = (name: string) => readFileSync(scratch(name)).subarray(1, 4).toString() === 'PNG';

test('an export is of the type that was chosen, in the real dialog, and its notes stay until they are closed', async () => {
  const [clip, light] = [scratch('clip.y4m'), scratch('light.exr')];
  ffmpeg('-f', 'lavfi', '-i', 'color=0xc08040:size=8x4', '-frames:v', '2', '-pix_fmt', 'yuv420p', clip);
  await paint(light, SIZE, () => [0.214, 0.214, 0.214], Float32Array);
  const { app, page, ui, env, drop, answerDialog } = await openWindow([clip, '--workspace', 'compare']);
  const notes = () => reviewer(page).items('Notes on exports').allTextContents();
  const colourOf = (name: string) => [
    ...ffmpeg('-i', scratch(name), '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-').subarray(0, 3),
  ];
  const near = (...levels: number[]) => levels.map((level) => expect.closeTo(level, -0.7));
  async function exportAs(type: string, path?: string) {
    await ui.run('Export data as…');
    await ui.click('button', type);
    await saveInDialog(env, `Export data as ${type}`, path);
  }
  await ui.activate('actual');

  await exportAs('PNG');
  await expect.poll(notes).toEqual([expect.stringMatching(/^Saved clip-actual.png.*RGB/)]);
  expect([isPng('clip-actual.png'), colourOf('clip-actual.png')]).toEqual([true, near(0xc0, 0x80, 0x40)]);
  await exportAs('Raw samples', scratch('planes'));
  await expect.poll(notes).toEqual([expect.stringMatching(/^Saved planes.raw.*as yuv420p:8x4/), expect.anything()]);

  writeFileSync(scratch('precious.png'), 'mine');
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async (_window, { message, cancelId }) => {
      globalThis.question = message;
      return { response: cancelId };
    };
  });
  await exportAs('PNG', scratch('precious.png'));
  await expect.poll(() => app.evaluate(() => globalThis.question)).toBe('Replace precious.png?');
  expect(readFileSync(scratch('precious.png'), 'utf8')).toBe('mine');

  await answerDialog(scratch('x.gif'));
  await ui.run('Export data…');
  await expect.poll(() => page.locator('.toast').textContent()).toContain('names no format that can be written');
  expect(existsSync(scratch('x.gif'))).toBe(false);
  await answerDialog(scratch('x.jpg'));
  await ui.run('Export picture…');
  await page.getByText('Saved x.jpg.png.', { exact: true }).waitFor();
  expect(existsSync(scratch('x.jpg'))).toBe(false);
  await page.locator('.toast').waitFor({ state: 'detached' });
  expect(await notes()).toHaveLength(2);
  await ui.click('button', 'Close the notes on planes.raw');
  await ui.click('button', 'Close the notes on clip-actual.png');

  await drop(scratch('planes.raw'));
  await expect.poll(() => ui.field('Width').inputValue()).toBe('8');
  expect(await ui.colour('source', [1, 1], SIZE)).toEqual(near(0xc0, 0x80, 0x40));

  await drop(light);
  await expect.poll(() => rows(page)).toContain('light.exr');
  await answerDialog(scratch('light.png'));
  await ui.run('Export data…');
  await expect.poll(notes).toEqual([expect.stringMatching(/^Saved light.png.*sRGB/)]);
  expect(colourOf('light.png')).toEqual(near(128, 128, 128));
});

test('a moved workspace keeps the files that stayed behind, and its pasted pictures in another profile', async () => {
  for (const folder of ['project', 'library', 'far/away']) mkdirSync(scratch(folder), { recursive: true });
  const first = await openWindow([
    await flat('project/a.png', 70),
    await flat('library/b.png', 90),
    '--workspace',
    'view',
  ]);
  await first.ui.activate('source');
  await first.ui.run('Copy picture');
  await first.page.getByText('Copied the picture.', { exact: true }).waitFor();
  await first.page.keyboard.press('Control+v');
  await expect.poll(() => rows(first.page)).toHaveLength(3);
  await first.ui.run('Save workspace…');
  await saveInDialog(first.env, 'Save workspace', scratch('project/bug.v2'));
  await first.page.getByText('Saved bug.v2.planescope.', { exact: true }).waitFor();

  rmSync(`${first.userData}/pasted`, { recursive: true });
  renameSync(scratch('project'), scratch('far/away/project'));
  const { page, ui } = await openWindow([scratch('far/away/project/bug.v2.planescope')]);
  for (const [key, level] of [
    ['3', 70],
    ['2', 90],
    ['1', 70],
  ]) {
    await page.keyboard.press(key);
    expect((await ui.colours('source'))[`${level},${level},${level}`]).toBeGreaterThan(1000);
    expect(await ui.pane('source').getByRole('alert').count()).toBe(0);
  }
});

test('a dump reopens as it was left, a verdict offers its remedies, and a stray file hides no images', async () => {
  const dump = scratch('dump.bin');
  writeFileSync(dump, Buffer.concat([Buffer.alloc(32, 120), Buffer.alloc(8, 90), Buffer.alloc(8, 200)]));
  const { page, ui, drop } = await openWindow([dump, '--raw', 'yuv420p:8x4']);
  const matrix = page.getByRole('combobox', { name: 'Its matrix' });
  await ui.choose('Its matrix', 'bt709');
  const colour = await ui.colour('source', [1, 1], SIZE);
  await ui.type('Height', 2);
  await page.keyboard.press('Control+z');
  await expect.poll(() => ui.field('Height').inputValue()).toBe('4');
  await ui.run('Close all files');
  await drop(dump);
  await expect.poll(() => matrix.inputValue()).toBe('bt709');
  expect([await ui.field('Height').inputValue(), await ui.colour('source', [1, 1], SIZE)]).toEqual(['4', colour]);

  await ui.choose('Its matrix', '');
  await drop(dump, await paint(scratch('truth.png'), SIZE, () => colour));
  await ui.click('tab', 'Compare');
  await ui.click('button', 'Tolerance');
  await ui.type('Largest limit', 1);
  await expect.poll(reviewer(page).verdict).toMatch(/^Fail/);
  await page.locator('.answer').getByRole('button', { name: 'Assume matrix BT.709' }).first().click();
  await expect.poll(reviewer(page).verdict).toMatch(/^Pass/);
  expect(await matrix.inputValue()).toBe('bt709');

  const actual = { source: { path: 'dump.bin', raw: 'yuv420p:8x4' } };
  const checks = [{ name: 'dump', actual, baseline: 'truth.png', tolerance: { maxAbs: 1 } }];
  writeFileSync(scratch('suite.json'), JSON.stringify({ version: 1, checks }));
  await drop(scratch('suite.json'));
  await expect.poll(reviewer(page).shown).toBe('dump');
  await ui.run("Open the check's files in Compare");
  await expect.poll(reviewer(page).verdict).toMatch(/^Fail/);
  await ui.click('tab', 'Review');
  const assume = page.locator('.note-bar').getByRole('button', { name: 'Assume matrix BT.709' });
  await assume.click();
  await expect.poll(reviewer(page).verdict).toMatch(/^Pass/);
  expect(await page.locator('.check-card .remark').textContent()).toContain('The check itself failed.');

  // The button finds the file that leaves its matrix open, on whichever side it is.
  const swapped = [{ ...checks[0], name: 'swapped', actual: 'truth.png', baseline: actual }];
  writeFileSync(scratch('swapped.json'), JSON.stringify({ version: 1, checks: swapped }));
  await page.locator('.check-card').getByRole('button', { name: 'Reset' }).click();
  await drop(scratch('swapped.json'));
  await expect.poll(reviewer(page).shown).toBe('swapped');
  await expect.poll(reviewer(page).verdict).toMatch(/^Fail/);
  await assume.click();
  await expect.poll(reviewer(page).verdict).toMatch(/^Pass/);
  await ui.click('tab', 'Compare');

  for (const folder of ['run/left', 'run/node_modules']) mkdirSync(scratch(folder), { recursive: true });
  for (const name of ['cover.png', 'left/1.png', 'left/2.png', 'node_modules/logo.png']) await flat(`run/${name}`, 9);
  for (const name of ['notes.txt', 'core', 'weights.bin']) writeFileSync(scratch('run', name), 'stray');
  await ui.run('Close all files');
  await drop(scratch('run'));
  await expect.poll(() => rows(page)).toEqual(['cover.png', 'weights.bin', '1.png', '2.png', 'core']);
});
