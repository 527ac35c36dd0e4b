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

test('a double click or a held Enter changes one baseline, and the card says which, or why not', async () => {
  const [out, golden] = ['new', 'old'].map((run) => scratch('twice', run, 'screenshots'));
  for (const [index, folder] of [out, golden].entries()) {
    mkdirSync(folder, { recursive: true });
    for (const name of ['c.png', 'd.png', 'e.png']) await flat(`${folder}/${name}`, 50 + index);
  }
  await flat(`${out}/a.png`, 1);
  await flat(`${golden}/b.png`, 2);
  await paint(`${out}/z.png`, [4, 4], () => 0);
  await paint(`${golden}/z.png`, [4, 4], () => 0);
  const { page, ui, review, press } = await openReview([out, golden]);
  const card = () => page.locator('.check-card .approval').textContent();
  await expect.poll(card).toBe('Creates old/screenshots/a.png.');
  expect(await page.locator('.review-places dd').allTextContents()).toEqual(['new/screenshots', 'old/screenshots']);

  // The times are given, so that a busy machine cannot stretch the gap between the clicks.
  const session = await page.context().newCDPSession(page);
  const approve = page.getByRole('button', { name: 'Approve', exact: true });
  const { x, y } = await approve.boundingBox();
  async function click(timestamp: number) {
    for (const type of ['mousePressed', 'mouseReleased']) {
      await session.send('Input.dispatchMouseEvent', {
        type,
        x: x + 9,
        y: y + 9,
        button: 'left',
        clickCount: 1,
        timestamp,
      });
    }
  }
  const began = Date.now() / 1000;
  await click(began);
  await expect.poll(card).toBe('Deletes old/screenshots/b.png.');
  await click(began + 0.25);
  await ui.idle();
  expect([await card(), existsSync(`${golden}/b.png`)]).toEqual(['Deletes old/screenshots/b.png.', true]);
  await click(began + 1);
  await expect.poll(card).toBe('Replaces old/screenshots/c.png.');

  await approve.focus();
  await page.keyboard.down('Enter');
  await expect.poll(card).toBe('Replaces old/screenshots/d.png.');
  await approve.focus();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await ui.idle();
  expect([await card(), await review.tally()]).toEqual([
    'Replaces old/screenshots/d.png.',
    '2 failed 0 new 0 missing 3 passed',
  ]);

  await ui.activate('reference');
  await ui.pane('reference').getByRole('button', { name: 'Maximise pane' }).click();
  await expect.poll(card).toBe('Only a file that a pane shows can be approved.');
  await review.items('Checks').getByText('z.png').click();
  await expect.poll(card).toBe('It passes, so there is nothing to approve.');
  expect(await approve.isEnabled()).toBe(false);

  await ui.run('Close the review');
  await page.keyboard.press('u');
  await page.keyboard.press('Control+z');
  await expect.poll(review.tally).toBe('2 failed 0 new 0 missing 3 passed');
  await press('u', await review.shown());
  expect([existsSync(`${golden}/a.png`), existsSync(`${golden}/b.png`)]).toEqual([true, false]);
});

test('what holds for every check of two folders is in view, and can be changed and removed', async () => {
  const [out, golden] = await folders('shared', { 'faint.png': [11, 10], 'right.png': [null, 10] });
  await paint(`${out}/right.png`, SIZE, (x) => (x < 4 ? 10 : 200));
  await paint(`${out}/small.png`, [4, 4], () => 0);
  await flat(`${golden}/small.png`, 0);
  const { page, ui, review, drop, press } = await openReview([
    await paint(scratch('left.png'), SIZE, (x) => (x < 4 ? 255 : 0)),
  ]);
  const settings = () => page.locator('.folder-settings dd').allTextContents();
  await drop(out, golden);
  const exact = ['small.png: Size differs', 'right.png: 50% changed', 'faint.png: 100% changed'];
  await expect.poll(review.checks).toEqual(exact);
  await press('j', 'right.png');
  await ui.click('button', 'What counts');
  await page.getByRole('combobox', { name: 'Mask file' }).selectOption({ label: 'left.png' });
  await ui.click('button', 'Tolerance');
  await ui.type('Largest limit', 1);
  await ui.click('button', 'Use for every check in these folders');
  await expect
    .poll(review.checks)
    .toEqual([exact[0], 'faint.png: Within tolerance', 'right.png: Equal where it counts']);
  expect(await settings()).toEqual(['Largest 1', 'left.png']);

  await ui.click('button', 'Change');
  await ui.type('Largest limit', 0.5);
  await ui.click('button', 'Apply');
  await expect.poll(review.checks).toContain(exact[2]);
  await ui.click('button', 'Remove for every check: Mask');
  await expect.poll(review.checks).toEqual(exact);
  expect(await settings()).toEqual(['Largest 0.5']);
  await ui.click('button', 'Remove for every check: Tolerance');
  expect(await settings()).toEqual([]);
});

test('a check of one frame against another goes to Compare whole, and is saved under a free name', async () => {
  const [out] = await folders('frames', { 'a.png': [1, 1] });
  const at = (name: string) => `${out}/../${name}`;
  writeFileSync(at('clip.raw'), Buffer.concat([Buffer.alloc(32, 10), Buffer.alloc(32, 40)]));
  await paint(at('mask.png'), [16, 4], (x) => (x >= 8 && x < 10 ? 255 : 0));
  const steps = [{ op: 'convert', type: 'u8', gain: 2 }];
  const side = (frame: number) => ({ source: { path: 'clip.raw', raw: 'gray:8x4', frame }, steps });
  const mask = { source: { path: 'mask.png' }, steps: [{ op: 'crop', rect: { x: 8, y: 0, width: 8, height: 4 } }] };
  const check = { name: 'drift', actual: side(1), baseline: side(0), mask, tolerance: { maxPixels: 3, maxAbs: 5 } };
  writeSuite(at('suite.json'), [check, { actual: 'out', baseline: 'golden' }]);
  const { page, ui, review, level, answerDialog } = await openReview([at('suite.json')]);
  const reasons = [
    '8 pixels (100%) changed, over the limit of 3.',
    'Y: the largest difference is 60, over the limit of 5.',
  ];
  await expect.poll(review.reasons).toEqual(reasons);
  await ui.run("Open the check's files in Compare");
  await expect.poll(review.shown).toBe('');
  expect([await level('actual'), await level('reference'), await review.reasons()]).toEqual([80, 20, reasons]);

  await page.keyboard.press('s');
  await ui.type('Largest limit', 99);
  await ui.click('button', 'Cancel');
  await ui.idle();
  expect(await review.reasons()).toEqual(reasons);

  const before = readFileSync(at('suite.json'));
  await answerDialog(at('suite.json'));
  await page.keyboard.press('s');
  await ui.type('Largest limit', 70);
  await ui.field('Name').fill('out/a.png');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').textContent()).toContain('already has a check named out/a.png, from its entry');
  expect(readFileSync(at('suite.json'))).toEqual(before);
  await answerDialog();
  await ui.click('button', 'Add it there as “out/a.png 2”');
  await expect.poll(review.reasons).toEqual([reasons[0]]);
  expect(planescope(['check', at('suite.json'), '--json']).json).toMatchObject({
    passed: ['out/a.png'],
    failed: ['drift', 'out/a.png 2'],
  });
});
