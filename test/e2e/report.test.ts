import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { browse } from '../checks/browser.ts';
import { pagePng, trees } from '../checks/support.ts';
import { planescope } from '../support/cli.ts';

const AWKWARD = [
  `<img src=x onerror="document.title='run'">.png`,
  `"it's" <b>&amp; 100% #1?.png`,
  '--><script>é\u0001]]>.png',
];
const flat = (...colour: number[]) => pagePng((pixel) => pixel.set(colour));
const [RED, BLUE] = [
  [200, 0, 0],
  [0, 0, 190],
];
const twin = readFileSync('assets/samples/sunset.png');

const at = trees()({
  ...Object.fromEntries(
    AWKWARD.flatMap((name) => [
      [`out/${name}`, flat(...RED)],
      [`base/${name}`, flat(...BLUE)],
    ]),
  ),
  'base/sunset.png': twin,
  'out/same.png': twin,
  'base/same.png': twin,
  'out/new.png': pagePng(),
});

let browser: Awaited<ReturnType<typeof browse>>;
beforeAll(async () => {
  planescope(['resize', 'base/sunset.png', '-o', 'out/sunset.png', '--shift', '0.5,0.5', '--extend'], { cwd: at() });
  planescope(['check', 'out', 'base', '--report', 'report', '--junit', 'junit.xml'], { cwd: at() });
  browser = await browse(at('report/index.html'), [1280, 800]);
});
afterAll(() => browser?.close());

async function colourAt(locator, across: number) {
  const { width, height, data } = PNG.sync.read(await locator.screenshot());
  const start = 4 * (Math.floor(height / 2) * width + Math.floor(width * across));
  return [...data.subarray(start, start + 3)];
}

test('file names stay text, in the page and in JUnit XML', async () => {
  const { page } = browser;
  const shown = AWKWARD.map((name) => name.replace('\u0001', '\\u{1}'));
  expect(await page.locator('article .name').allTextContents()).toEqual(['new.png', ...shown.toSorted(), 'sunset.png']);
  expect(await page.title()).toBe('Planescope: 1 passed, 4 failed, 1 new, 0 missing');
  const failures = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase:has(failure)')].map((each) =>
        each.getAttribute('name'),
      ),
    readFileSync(at('junit.xml'), 'utf8'),
  );
  expect(failures).toEqual([...shown.toSorted(), 'new.png', 'sunset.png']);
});

test('difference, wipe and flip show the right pixels', async () => {
  const card = browser.page.locator('article').nth(1);
  expect(await colourAt(card.locator('.difference img'), 0.5)).toEqual([255, 0, 0]);
  const picture = card.locator('.reference > div');
  await card.getByRole('button', { name: 'Wipe' }).click();
  expect([await colourAt(picture, 0.3), await colourAt(picture, 0.7)]).toEqual([BLUE, RED]);
  await card.getByRole('slider').fill('10');
  expect(await colourAt(picture, 0.3)).toEqual(RED);
  await card.getByRole('button', { name: 'Flip' }).click();
  expect(await colourAt(card.locator('.stage'), 0.05)).toEqual(RED);
  await card.getByRole('button', { name: 'Show baseline' }).click();
  expect(await colourAt(card.locator('.stage'), 0.05)).toEqual(BLUE);
});

test('it filters, explains, and needs nothing outside its folder', async () => {
  const { page, errors, requests } = browser;
  await page.getByRole('searchbox').fill('SUN');
  expect(await page.locator('article:visible .cause').first().textContent()).toMatch(/^shift .*0\.50/);
  expect(await page.locator('article:visible').count()).toBe(1);
  expect(requests.filter((url) => !url.startsWith(pathToFileURL(at('report')).href))).toEqual([]);
  expect(errors).toEqual([]);
});
