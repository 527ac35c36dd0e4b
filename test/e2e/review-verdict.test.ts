import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toMatchImage } from '../../app/checks/matcher.ts';
import { packagePath } from '../../app/system/package.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { reviewer } from './support/review.ts';
import { openWindow, paint } from './support/scene.ts';

expect.extend({ toMatchImage });

const scratch = scratchFolder();
const SIZE = [32, 16] as const;
const plain = () => [100, 100, 100];

async function openPair(...args: string[]) {
  const opened = await openWindow([...args, '--workspace', 'compare']);
  return { ...opened, review: reviewer(opened.page) };
}

test("the verdict is the command line's under each tolerance, which workspaces and saved checks keep", async () => {
  const reference = await paint(scratch('plain.png'), SIZE, plain);
  const actual = await paint(scratch('tinted.png'), SIZE, (x) => (x < 8 ? [102, 100, 105] : plain()));
  const { page, ui, review, answerDialog, drop } = await openPair(actual, reference);
  const agrees = async (verdict: string, ...flags: string[]) => {
    await expect.poll(review.verdict).toBe(verdict);
    await ui.idle();
    expect(await review.reasons()).toEqual(planescope(['compare', actual, reference, '--json', ...flags]).json.reasons);
  };
  await agrees('Fail 25% changed');

  await ui.click('button', 'Tolerance');
  await ui.type('Largest limit', 2);
  await agrees('Fail 25% changed', '--max-abs', '2');
  expect(await review.reasons()).toEqual(['B: the largest difference is 5, over the limit of 2.']);
  await ui.choose('Limits for', 'b');
  await ui.type('Largest limit', 5);
  await agrees('Pass within the tolerance', '--max-abs', '2', '--max-abs', 'b=5');

  await ui.choose('Limits for', '');
  await ui.type('Share, % limit', 100);
  await expect.poll(() => page.locator('.toast').textContent()).toContain('must be from 0 to under 100');
  await ui.type('Share, % limit', 24);
  await agrees('Fail 25% changed', '--max-abs', '2', '--max-abs', 'b=5', '--max-share', '0.24');
  await page.keyboard.press('Control+z');
  await expect.poll(review.verdict).toBe('Pass within the tolerance');

  const [suite, workspace] = [scratch('saved.json'), scratch('saved.planescope')];
  await answerDialog(suite);
  await page.keyboard.press('s');
  await ui.field('Name').fill('tint');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  const tolerance = { maxAbs: 2, planes: { b: { maxAbs: 5 } } };
  expect(JSON.parse(readFileSync(suite, 'utf8')).checks).toEqual([
    { name: 'tint', actual: 'tinted.png', baseline: 'plain.png', tolerance },
  ]);
  expect(planescope(['check', suite, '--json']).json.passed).toEqual(['tint']);
  await page.keyboard.press('s');
  await ui.field('Name').fill('tint');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').textContent()).toContain('already has a check named tint');
  await page.keyboard.press('Escape');

  await answerDialog(workspace);
  await ui.run('Save workspace…');
  await expect.poll(() => JSON.parse(readFileSync(workspace, 'utf8')).document.scope.tolerance).toEqual(tolerance);
  await ui.click('button', 'Clear the tolerance');
  await agrees('Fail 25% changed');
  await drop(workspace);
  await expect.poll(review.verdict).toBe('Pass within the tolerance');
});

test('a pass does not outlive its files or its question', async () => {
  const reference = await paint(scratch('kept.png'), SIZE, plain);
  const actual = await paint(scratch('live.png'), SIZE, plain);
  const { page, ui, review } = await openPair(actual, reference);
  const faults = [
    [() => paint(actual, SIZE, (x, y) => (x + y === 0 ? [101, 100, 100] : plain())), /^Fail/],
    [() => writeFileSync(actual, readFileSync(reference).subarray(0, 50)), /^No verdict/],
    [() => rmSync(actual), /^No verdict/],
  ] as const;
  for (const [spoil, verdict] of faults) {
    await expect.poll(review.verdict).toBe('Pass equal');
    await spoil();
    await expect.poll(review.verdict).toMatch(verdict);
    copyFileSync(reference, actual);
  }

  await paint(actual, SIZE, () => [101, 100, 100]);
  await ui.click('button', 'Tolerance');
  await ui.type('Largest limit', 1);
  await expect.poll(review.verdict).toBe('Pass within the tolerance');
  const atNextPaint = await page.getByRole('button', { name: 'Clear the tolerance' }).evaluate(async (button) => {
    (button as HTMLElement).click();
    await new Promise(requestAnimationFrame);
    return document.querySelector('.headline').textContent.trim();
  });
  expect(atNextPaint).toBe('Comparing…');
});

test('one click shows the corrected pair and one goes back, and the verdict fails throughout', async () => {
  const [reference, actual] = [packagePath('assets/samples/sunset.png'), scratch('shifted.png')];
  planescope([
    'convert',
    reference,
    '-o',
    actual,
    '--steps',
    '[{"op":"resize","shift":[0.5,0.5],"filter":"linear","extend":true}]',
  ]);
  const { page, ui, review, drop } = await openPair(actual, reference);
  const lit = async () =>
    Object.entries(await ui.colours('difference')).reduce(
      (sum, [colour, count]) => sum + count * Number(colour.split(',')[0]),
      0,
    );
  const { explanations, reasons } = planescope(['compare', actual, reference, '--explain', '--json']).json;
  expect(explanations[0].summary).toMatch(/^Shifted by \+0\.50, \+0\.50 px/);
  await expect
    .poll(() => page.locator('.explanation p').allTextContents())
    .toEqual(explanations.map(({ summary }) => summary));
  const before = await lit();

  await ui.click('button', 'Show the corrected pair');
  expect(await lit()).toBeLessThan(before / 10);
  expect(await ui.titles()).toContain('Actual, corrected');
  expect(await review.verdict()).toMatch(/^Fail/);
  expect(await review.reasons()).toEqual(reasons);
  await ui.click('button', 'Back to the pair as it is');
  expect(await lit()).toBe(before);

  await page.keyboard.press('o');
  await expect.poll(ui.titles).toContain('Actual, corrected');
  await drop(packagePath('assets/samples/sunset-twin.png'), reference);
  await expect.poll(ui.titles).toEqual(['Actual', 'Reference', 'Difference']);
});

test('changed regions are listed largest first, and a click or a key goes to each', async () => {
  const size = [600, 300] as const;
  const within = (x: number, y: number, left: number, top: number, side: number) =>
    x >= left && x < left + side && y >= top && y < top + side;
  const reference = await paint(scratch('page.png'), size, () => 40);
  const actual = await paint(scratch('spots.png'), size, (x, y) =>
    within(x, y, 20, 30, 3) ? 200 : within(x, y, 500, 250, 8) ? 120 : 40,
  );
  const { page, ui, review } = await openPair(actual, reference);
  const middle = async () => {
    const { width, height } = await ui.canvas('actual').boundingBox();
    return (await ui.drawnAt('actual', [width / 2 + 18, height / 2 + 18]))[0];
  };
  expect(await review.items('Regions').allTextContents()).toEqual(['8×8 at 500, 250 64 px', '3×3 at 20, 30 9 px']);
  await review.items('Regions').last().click();
  await expect.poll(middle).toBe(200);
  await page.keyboard.press('.');
  await expect.poll(middle).toBe(120);
});

test('a sequence is judged whole whichever frame shows, and the plot picks frames', async () => {
  const clip = (name: string, errors: Record<number, number>) => {
    const frames = Array.from({ length: 9 }, (_, frame) => Buffer.alloc(8 * 4, 20 * frame + 10 + (errors[frame] ?? 0)));
    writeFileSync(scratch(name), Buffer.concat(frames));
    return scratch(name);
  };
  const { page, ui, review } = await openPair(clip('a.raw', { 2: 1, 6: 7 }), clip('b.raw', {}), '--raw', 'gray:8x4');
  const levels = async () => [
    (await ui.colour('actual', [1, 1], [8, 4]))[0],
    (await ui.colour('reference', [1, 1], [8, 4]))[0],
  ];
  expect(await review.verdict()).toBe('Fail 2 of 9 frames');
  await ui.click('button', 'Worst: 6');
  await expect.poll(levels).toEqual([137, 130]);
  await ui.click('button', 'First failure: 2');
  await expect.poll(levels).toEqual([51, 50]);

  const plot = page.getByRole('img', { name: 'Largest by frame' }).locator('.u-over');
  await plot.click({ position: { x: (await plot.boundingBox()).width / 2, y: 10 } });
  await expect.poll(levels).toEqual([90, 90]);
  expect(await review.verdict()).toBe('Fail 2 of 9 frames');
  await ui.click('radio', 'This frame');
  await expect.poll(review.verdict).toBe('Pass Frame 4: equal');
});

test('frames that could not be compared get no plot and no figures', async () => {
  const clip = (name: string, bytes: number) => {
    writeFileSync(scratch(name), Buffer.alloc(bytes, 90));
    return scratch(name);
  };
  const [still, large] = [await paint(scratch('still.png'), [16, 8], () => 90), clip('large_16x8_gray.raw', 128 * 9)];
  const { page, ui, review, drop } = await openPair(still, clip('small_8x4_gray.raw', 32 * 9));
  const verdict = () => page.getByRole('region', { name: 'Verdict' }).textContent();
  expect(await review.verdict()).toBe('Fail Frame count differs');
  expect(await verdict()).toContain('The sizes differ');
  expect(await verdict()).not.toMatch(/undefined|px changed|PSNR/);
  await drop(large);
  await expect.poll(review.verdict).toBe('Fail Size differs');
  await ui.idle();
  expect(await verdict()).not.toMatch(/undefined|px changed|PSNR/);
});

test('screenshots of the panes match their baselines', async () => {
  const size = [96, 64] as const;
  const ramps = (x: number, y: number) => [40 + 2 * x, 30 + 3 * y, 200 - x - y];
  const reference = await paint(scratch('ramps.png'), size, ramps);
  const actual = await paint(scratch('swapped.png'), size, (x, y) => ramps(x, y).reverse());
  const { page, ui } = await openPair(actual, reference);
  // At 1:1 and cut to the picture, a screenshot holds no text and does not depend on the layout.
  await page.keyboard.press('Control+0');
  const screenshot = async (id: string) => {
    const [drawn, canvas] = [await ui.box(id), await ui.canvas(id).boundingBox()];
    const clip = { ...drawn, x: Math.round(canvas.x) + drawn.x, y: Math.round(canvas.y) + drawn.y };
    return page.screenshot({ clip });
  };
  await expect(await screenshot('reference')).toMatchImage(reference);
  await expect(await screenshot('actual')).toMatchImage(actual);
  await expect(await screenshot('actual')).not.toMatchImage(reference);
  await expect(await screenshot('difference')).toMatchImage('baselines/swapped-channels-difference.png');

  await ui.click('button', 'Show the corrected pair');
  await expect(await screenshot('actual')).toMatchImage(reference);
});
