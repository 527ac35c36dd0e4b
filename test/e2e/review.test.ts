import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../app/system/package.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { type LaunchOptions, launch } from './support/launch.ts';
import { reviewer } from './support/review.ts';
import { paint } from './support/scene.ts';
import { drive } from './support/window.ts';

const scratch = scratchFolder();
const SIZE = [8, 4] as const;
const flat = (path: string, level: number) => paint(path, SIZE, () => level);
const writeSuite = (path: string, checks: object[]) => writeFileSync(path, JSON.stringify({ version: 1, checks }));

/** Each file's level in the actual and in the baseline folder. */
async function folders(name: string, files: Record<string, [number | null, number | null]>) {
  const sides = [scratch(name, 'out'), scratch(name, 'golden')];
  for (const [index, folder] of sides.entries()) {
    mkdirSync(folder, { recursive: true });
    for (const [file, levels] of Object.entries(files)) {
      if (levels[index] !== null) await flat(`${folder}/${file}`, levels[index]);
    }
  }
  return sides;
}

/** Unlike the other workspaces, Review may open without panes. */
async function openReview(args: string[], options: LaunchOptions = {}) {
  const launched = await launch({ args, ...options });
  let closing: Promise<void>;
  const close = () => (closing ??= launched.close());
  onTestFinished(async () => {
    await close();
    expect(launched.errors).toEqual([]);
  });
  const [ui, review] = [drive(launched.page), reviewer(launched.page)];
  const level = async (id: string) => (await ui.colour(id, [1, 1], SIZE))[0];
  /** Presses a key once the window has drawn all that came before. */
  async function press(key: string, shown: string) {
    await ui.idle();
    await launched.page.keyboard.press(key);
    await expect.poll(review.shown).toBe(shown);
  }
  return { ...launched, close, ui, review, level, press };
}

test('failures come worst first, and are approved and taken back by key', async () => {
  const [out, golden] = await folders('keys', {
    'a-same.png': [50, 50],
    'b-slight.png': [61, 60],
    'c-gross.png': [170, 70],
    'd-new.png': [80, null],
    'e-gone.png': [null, 90],
  });
  const bytes = (folder: string, name: string) => readFileSync(`${folder}/${name}`);
  const [gross, gone] = [bytes(golden, 'c-gross.png'), bytes(golden, 'e-gone.png')];
  const { page, ui, review, level, press } = await openReview([out, golden, '--workspace', 'review']);
  const start = [
    'd-new.png: New',
    'e-gone.png: Missing',
    'c-gross.png: 100% changed',
    'b-slight.png: 100% changed',
    'a-same.png: Equal',
  ];
  await expect.poll(review.checks).toEqual(start);
  expect(await review.tally()).toBe('2 failed 1 new 1 missing 1 passed');
  expect([await review.shown(), await level('actual')]).toEqual(['d-new.png', 80]);

  await press('k', 'b-slight.png');
  await press('ArrowDown', 'a-same.png');
  await expect.poll(review.verdict).toBe('Pass equal');
  await press('j', 'd-new.png');
  await press('a', 'e-gone.png');
  expect(bytes(golden, 'd-new.png')).toEqual(bytes(out, 'd-new.png'));
  await expect.poll(() => page.getByRole('button', { name: 'Delete the baseline' }).isEnabled()).toBe(true);
  await press('a', 'e-gone.png');
  expect(existsSync(`${golden}/e-gone.png`)).toBe(true);
  await press('Delete', 'c-gross.png');
  expect([await level('actual'), await level('reference')]).toEqual([170, 70]);

  // A key that is held down approves one check only.
  await page.keyboard.down('a');
  await expect.poll(review.shown).toBe('b-slight.png');
  await ui.idle();
  await page.keyboard.down('a');
  await page.keyboard.up('a');
  await expect.poll(review.checks).toContain('c-gross.png: Approved');
  expect(planescope(['check', out, golden, '--json']).json).toMatchObject({
    failed: ['b-slight.png'],
    new: [],
    missing: [],
  });

  await press('u', 'c-gross.png');
  await expect.poll(() => level('reference')).toBe(70);
  await press('Control+z', 'e-gone.png');
  await press('u', 'd-new.png');
  await expect.poll(review.checks).toEqual(start);
  expect([bytes(golden, 'c-gross.png'), bytes(golden, 'e-gone.png')]).toEqual([gross, gone]);
  expect(existsSync(`${golden}/d-new.png`)).toBe(false);
});

test('checks run again as files change, come and go, and a damaged file cannot be approved', async () => {
  const [out, golden] = await folders('live', { 'one.png': [10, 10], 'two.png': [20, 20] });
  const { app, page, ui, review, level } = await openReview(['--workspace', 'review']);
  await app.evaluate(
    ({ dialog }, answers) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: answers.splice(0, 1) });
    },
    [out, golden],
  );
  await ui.click('button', 'Two folders…');
  await page.getByRole('heading', { name: 'All 2 checks pass' }).waitFor();

  await flat(`${out}/two.png`, 30);
  await expect.poll(review.shown).toBe('two.png');
  expect([await level('actual'), await review.verdict()]).toEqual([30, 'Fail 100% changed']);
  await flat(`${out}/two.png`, 20);
  await expect.poll(review.verdict).toBe('Pass equal');
  expect(await level('actual')).toBe(20);

  await flat(`${out}/three.png`, 5);
  rmSync(`${out}/one.png`);
  await expect.poll(review.checks).toEqual(['one.png: Missing', 'three.png: New', 'two.png: Equal']);

  const baseline = readFileSync(`${golden}/two.png`);
  writeFileSync(`${out}/two.png`, baseline.subarray(0, 40));
  await expect.poll(review.checks).toContain('two.png: Cannot be checked');
  await expect.poll(review.verdict).toBe('No verdict');
  await page.keyboard.press('a');
  await expect.poll(() => page.locator('.toast').textContent()).toContain('damaged');
  expect(readFileSync(`${golden}/two.png`)).toEqual(baseline);
});

test("a suite's checks keep their own recipes and tolerances, whatever is tried on them", async () => {
  const root = scratch('suite');
  mkdirSync(root);
  await paint(`${root}/large.png`, [16, 8], () => 103);
  await flat(`${root}/small.png`, 100);
  const halved = { source: { path: 'large.png' }, steps: [{ op: 'resize', factor: [0.5, 0.5] }] };
  const check = (name: string, maxAbs: number) => ({
    name,
    actual: halved,
    baseline: 'small.png',
    tolerance: { maxAbs },
  });
  const suite = `${root}/suite.json`;
  writeSuite(suite, [check('loose', 3), check('tight', 2)]);
  const { page, ui, review, level, press } = await openReview([suite]);
  await expect.poll(review.checks).toEqual(['tight: 100% changed', 'loose: Within tolerance']);
  expect([await level('actual'), await ui.summary('actual')]).toEqual([103, expect.stringContaining('8×4')]);
  expect(await review.reasons()).toEqual(['Y: the largest difference is 3, over the limit of 2.']);

  await ui.click('button', 'Tolerance');
  await ui.type('Largest limit', 9);
  await expect.poll(review.verdict).toBe('Pass within the tolerance');
  expect(await page.locator('.check-card .remark').textContent()).toContain('The check itself failed.');
  expect(await review.tally()).toMatch(/^1 failed/);
  await ui.click('button', 'Reset');
  await expect.poll(review.verdict).toBe('Fail 100% changed');
  await press('ArrowDown', 'loose');
  expect(await ui.field('Largest limit').inputValue()).toBe('3');

  writeSuite(suite, [check('loose', 1)]);
  await expect.poll(review.verdict).toBe('Fail 100% changed');
  writeSuite(suite, [{ ...check('loose', 3), tolerence: {} }]);
  await expect.poll(() => page.getByRole('alert').allTextContents()).toEqual([expect.stringContaining('tolerence')]);
  expect(await review.checks()).toEqual([]);
  writeSuite(suite, [check('tight', 2)]);
  await expect.poll(review.shown).toBe('tight');

  await ui.run("Open the check's files in Compare");
  await expect.poll(review.shown).toBe('');
  await expect.poll(review.reasons).toEqual(['Y: the largest difference is 3, over the limit of 2.']);
});

test('a long run shows its progress, can be cancelled, and resumes', async () => {
  const suite = scratch('long.json');
  copyFileSync(packagePath('assets/samples/sunset.png'), scratch('sunset.png'));
  const side = { source: { path: 'sunset.png' }, steps: [{ op: 'resize', factor: [2, 2] }] };
  const checks = Array.from({ length: 3000 }, (_, index) => ({ name: `check ${index}`, actual: side, baseline: side }));
  writeSuite(suite, checks);
  const { page, ui } = await openReview([suite]);
  const done = async () =>
    Number(await page.getByRole('progressbar', { name: 'Checks run' }).getAttribute('aria-valuenow'));
  await expect.poll(done).toBeGreaterThan(0);
  await ui.click('button', 'Cancel');
  await page.getByRole('button', { name: 'Resume' }).waitFor();
  const stoppedAt = await done();

  // The longer list shows that the host has been asked again, and yet nothing more has run.
  writeSuite(suite, [...checks, { ...checks[0], name: 'one more' }]);
  await page.getByText(`Stopped at ${stoppedAt} of 3,001`).waitFor();
  expect(await page.getByText(/checks pass/).count()).toBe(0);
  await ui.click('button', 'Resume');
  await expect.poll(done).toBeGreaterThan(stoppedAt);
});

test('dropped folders take one tolerance for all, and come back after a restart, checked afresh', async () => {
  const [out, golden] = await folders('restart', { 'far.png': [40, 10], 'near.png': [21, 20], 'next.png': [35, 30] });
  const userData = scratch('profile');
  const first = await openReview([], { userData });
  await first.drop(out, golden);
  await expect.poll(first.review.shown).toBe('far.png');
  await first.ui.click('button', 'Tolerance');
  await first.ui.type('Largest limit', 1);
  await first.ui.click('button', 'Use for every check in these folders');
  await expect.poll(first.review.tally).toBe('2 failed 0 new 0 missing 1 passed');
  await first.press('j', 'next.png');
  await first.ui.idle();
  await first.close();

  await flat(`${out}/near.png`, 22);
  const { review, level } = await openReview([], { userData });
  await expect.poll(review.tally).toBe('3 failed 0 new 0 missing 0 passed');
  expect([await review.shown(), await level('actual')]).toEqual(['next.png', 35]);
  expect(await review.reasons()).toEqual(['Y: the largest difference is 5, over the limit of 1.']);
});

test('folders of raw sequences take their layout from the command line, and open at the worst frame', async () => {
  const [out, golden] = await folders('clips', {});
  const clip = (...levels: number[]) => Buffer.concat(levels.map((level) => Buffer.alloc(32, level)));
  writeFileSync(`${out}/clip.raw`, clip(10, 21, 60, 40));
  writeFileSync(`${golden}/clip.raw`, clip(10, 20, 30, 40));
  const { review, level, press } = await openReview([out, golden, '--raw', 'gray:8x4']);
  await expect.poll(review.checks).toEqual(['clip.raw: 2 of 4 frames']);
  expect([await level('actual'), await level('reference')]).toEqual([60, 30]);
  await press('ArrowRight', 'clip.raw');
  expect([await level('actual'), await review.verdict()]).toEqual([40, 'Fail 2 of 4 frames']);
});

test('an approval outside the suite offers a button, and cannot be undone from another review', async () => {
  const [out, golden] = await folders('outside', { 'a.png': [9, 5] });
  writeSuite(`${out}/suite.json`, [{ name: 'a', actual: 'a.png', baseline: '../golden/a.png' }]);
  const { app, page, ui, review, press, drop } = await openReview([`${out}/suite.json`]);
  const undo = page.getByRole('button', { name: 'Undo the last approval' });
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async () => ({ response: 1 });
  });
  await expect.poll(review.verdict).toMatch(/^Fail/);
  await press('a', 'a');
  await ui.click('button', `Allow approvals in ${golden}`);
  await expect.poll(review.checks).toEqual(['a: Approved']);
  await expect.poll(() => undo.isEnabled()).toBe(true);

  await drop(...(await folders('another', { 'b.png': [9, 5] })));
  await expect.poll(review.shown).toBe('b.png');
  expect(await undo.isEnabled()).toBe(false);
});

test('the list and the explanations keep to what counts', async () => {
  const [root] = await folders('masked', {});
  const size = [64, 32] as const;
  const ramps = (x: number, y: number) => [40 + 2 * x, 30 + 5 * y, 200 - x - y];
  const spoilt = (name: string, left: typeof ramps) =>
    paint(`${root}/${name}`, size, (x, y) =>
      x < 32 ? left(x, y) : [(x * y * 37) % 256, (x * 91) % 256, (y * 53) % 256],
    );
  await paint(`${root}/golden.png`, size, ramps);
  await paint(`${root}/mask.png`, size, (x) => (x < 32 ? 255 : 0));
  await spoilt('swapped.png', (x, y) => ramps(x, y).reverse());
  await spoilt('same.png', ramps);
  const check = (name: string) => ({ name, actual: `${name}.png`, baseline: 'golden.png', mask: 'mask.png' });
  writeSuite(`${root}/suite.json`, [check('swapped'), check('same')]);
  const causes = (...flags: string[]) =>
    planescope(['compare', 'swapped.png', 'golden.png', '--explain', '--json', ...flags], {
      cwd: root,
    }).json.explanations.map(({ summary }) => summary);
  const masked = causes('--mask', 'mask.png');
  expect([masked.length > 0, masked.join() === causes().join()]).toEqual([true, false]);

  const { page, review } = await openReview([`${root}/suite.json`]);
  await expect.poll(review.checks).toContain('same: Equal where it counts');
  await expect.poll(() => page.locator('.explanation p').allTextContents()).toEqual(masked);
});
