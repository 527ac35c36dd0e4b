import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [8, 4] as const;
const redAndBlue = () => paint(scratch('red-blue.png'), SIZE, (x) => (x < 4 ? [255, 0, 0] : [0, 0, 255]));
const grey = (level: number) => [level, level, level];

test('with no file a sample is showing, and the backend is named with its reason', async () => {
  const { page, ui } = await openWindow([]);
  expect(await ui.titles()).toEqual(['Source', 'Y', 'Cb', 'Cr']);
  expect(await ui.summary('cb')).toBe('640×360 u8');
  expect(Object.keys(await ui.colours('source')).length).toBeGreaterThan(1000);
  await expect.poll(() => page.getByLabel('Backend').textContent()).toMatch(/^(CPU|CUDA) \S.* \S.* ms$/);
});

test('Planes draws and reads the codes of the standards, and says what NPP and the round trip do', async () => {
  const { page, ui } = await openWindow([await redAndBlue(), '--workspace', 'planes']);
  expect(await ui.colour('source', [1, 1], SIZE)).toEqual([255, 0, 0]);
  expect(await ui.colour('y', [1, 1], SIZE)).toEqual(grey(81));
  expect(await ui.colour('cb', [3, 0], [4, 2])).toEqual(grey(240));
  await ui.hover('source', [3, 3], SIZE);
  await expect.poll(() => ui.reading('source')).toBe('3, 3 R 255 G 0 B 0');
  expect(await Promise.all(['y', 'cb', 'cr'].map(ui.reading))).toEqual(['3, 3 Y 81', '1, 1 Cb 90', '1, 1 Cr 240']);
  expect(await page.locator('.npp').textContent()).toMatch(/^nppiRGBToYCbCr420_8u/);
  // Red comes back as 254, 0, 0, and bilinear chroma bleeds across the edge.
  expect(Number((await ui.table('Round-trip loss'))['Largest error'][0])).toBeGreaterThan(20);

  await ui.choose('Matrix', 'bt709');
  await ui.choose('Subsampling', '444');
  expect(await ui.colour('y', [1, 1], SIZE)).toEqual(grey(63));
  expect(await ui.colour('cb', [1, 1], SIZE)).toEqual(grey(102));
  expect((await ui.table('Round-trip loss'))['Largest error'].every((error) => Number(error) <= 1)).toBe(true);

  // Blue's luma is 40.97: rounded by us, truncated by NPP.
  await ui.choose('Matrix', 'bt601');
  expect(await ui.colour('y', [6, 1], SIZE)).toEqual(grey(41));
  await ui.click('switch', 'Match NPP');
  expect(await ui.colour('y', [6, 1], SIZE)).toEqual(grey(40));
});

test('Resize follows its controls, shows taps, and hatches what is unwritten', async () => {
  const ramp = await paint(scratch('ramp.png'), SIZE, (x) => 20 * x + 40);
  const { page, ui } = await openWindow([ramp, '--workspace', 'resize']);
  expect(await ui.summary('result')).toBe('4×2 u8');
  await ui.click('button', 'Reset Factor x');
  await ui.click('button', 'Reset Factor y');
  expect(await ui.colour('result', [5, 1], SIZE)).toEqual(grey(140));

  await ui.choose('Filter', 'linear');
  await ui.type('Shift x', 0.25);
  expect(await ui.colour('result', [5, 1], SIZE)).toEqual(grey(135));
  await ui.hover('result', [5, 1], SIZE);
  await expect.poll(() => ui.reading('result')).toBe('5, 1 Y 135');
  const taps = page.getByLabel('Source position, taps and weights').locator('table').first();
  expect((await taps.innerText()).trim().split(/\s+/)).toEqual(['source', 'x', '4.75', '4', '0.25', '5', '0.75']);
  expect(await ui.pane('source').locator('.marks .taps').count()).toBe(1);

  const plain = await ui.colours('result');
  await ui.type('Shift x', 3);
  const hatching = Object.keys(await ui.colours('result')).filter((colour) => !(colour in plain));
  expect(hatching.length).toBeGreaterThan(1);
  await ui.click('button', 'Size, regions and edges');
  await ui.click('switch', 'Extend the edge');
  expect(await ui.colour('result', [0, 1], SIZE)).toEqual(grey(40));
});

test('the half-texel view turns 16 into 16.25, and there-and-back ranks the filters', async () => {
  const spot = await paint(scratch('spot.png'), [8, 8], (x, y) => (x === 2 && y === 2 ? 17 : 16));
  const waves = await paint(scratch('waves.png'), [96, 96], (x, y) => 128 + 60 * Math.sin(x) + 60 * Math.sin(y * 1.3));
  const { ui, answerDialog, page } = await openWindow([spot, '--workspace', 'resize']);
  await ui.click('radio', 'Half texel');
  await ui.hover('source', [3, 3], [8, 8]);
  const readings = () => Promise.all(['exact', 'corner', 'centre'].map(ui.reading));
  await expect.poll(readings).toEqual(['3, 3 Y 16', '3, 3 Y 16.25', '3, 3 Y 16']);
  // A fetch at +1 is a shift of -1.
  await ui.type('dx', 1);
  await ui.hover('source', [1, 2], [8, 8]);
  await expect.poll(readings).toEqual(['1, 2 Y 17', '1, 2 Y 16.25', '1, 2 Y 17']);

  await answerDialog(waves);
  await page.keyboard.press('Control+o');
  await expect.poll(() => ui.summary('source')).toBe('96×96 u8');
  await ui.click('radio', 'There and back');
  const ranks = await ui.table('Filters by error');
  const order = Object.keys(ranks);
  expect(order.indexOf('Lanczos')).toBeLessThan(order.indexOf('Linear'));
  expect(Number(ranks.tex2D[0])).toBeGreaterThan(Number(ranks['tex2D + 0.5'][0]));
});

test('Distance reports its threshold, draws both signs, and explains an empty side', async () => {
  const size = [16, 8] as const;
  const half = await paint(scratch('half.npy'), size, (x) => (x < 8 ? 0.9 : 0), Float32Array);
  const { page, ui } = await openWindow([half, '--workspace', 'distance']);
  expect(await ui.field('Threshold').inputValue()).toBe('0.45');
  expect(await ui.colour('mask', [2, 2], size)).toEqual(grey(255));
  const [inside, outside] = [await ui.colour('field', [2, 2], size), await ui.colour('field', [13, 2], size)];
  expect(inside[0] - inside[2]).toBeGreaterThan(50);
  expect(outside[2] - outside[0]).toBeGreaterThan(50);
  expect(await ui.pane('field').locator('.legend span').allTextContents()).toEqual(['-7.5', '7.5']);
  await ui.hover('field', [12, 3], size);
  await expect.poll(() => ui.reading('field')).toBe('12, 3 distance -4.5');
  expect(await page.getByLabel('Probe', { exact: true }).textContent()).toContain('across the edge 7, 3');
  expect(await ui.pane('field').locator('.marks .nearest').count()).toBe(1);

  const plain = await ui.colours('field');
  await ui.type('Iso-lines', 2);
  expect(await ui.colours('field')).not.toEqual(plain);

  await ui.type('Threshold', 1);
  expect(await ui.pane('field').getByRole('alert').textContent()).toMatch(/nothing inside.*0 to 0\.9/);
  expect(await ui.colour('mask', [2, 2], size)).toEqual(grey(0));
  await ui.pane('field').getByRole('button', { name: 'Use threshold 0.45' }).click();
  expect(await ui.colour('mask', [2, 2], size)).toEqual(grey(255));
  await ui.click('radio', 'Otsu');
  await ui.click('button', 'Shift and output');
  const deepest = await ui.colour('field', [0, 2], size);
  await ui.type('8-bit spread', 7.5);
  // As codes it is still a field, and keeps a field's colours.
  expect(await ui.colour('field', [0, 2], size)).toEqual(deepest);
  await ui.hover('field', [0, 2], size);
  await expect.poll(() => ui.reading('field')).toBe('0, 2 code 255');
  expect(await ui.summary('field')).toBe('16×8 u8');
});

test('Compare gives the norms of each channel, and none against a reference of zero', async () => {
  const reference = await paint(scratch('reference.png'), SIZE, () => [100, 50, 0]);
  const actual = await paint(scratch('actual.png'), SIZE, (x, y) => (x === 5 && y === 2 ? [120, 50, 3] : [100, 50, 0]));
  const { page, ui } = await openWindow([actual, reference, '--workspace', 'compare']);
  expect(await ui.table('Norms')).toMatchObject({
    'Relative Inf': ['0.2', '0', 'undefined'],
    'Relative L1': ['0.00625', '0', 'undefined'],
    'Relative L2': ['0.03536', '0', 'undefined'],
    Differing: ['1', '0', '1'],
  });
  const text = await page.getByRole('region', { name: 'Norms' }).textContent();
  expect(text).toContain('‖actual − ref‖ / ‖ref‖');
  expect(text).toContain('Undefined for B: the reference is zero everywhere.');
  expect(await ui.colour('difference', [5, 2], SIZE)).toEqual([255, 0, 38]);
  expect(await ui.colour('difference', [4, 2], SIZE)).toEqual([0, 0, 0]);
});

test('a region of the Source pane becomes the ROI of the resize beside it', async () => {
  const { page, ui } = await openWindow([await redAndBlue(), '--workspace', 'resize']);
  await ui.activate('source');
  await ui.run('Select the visible region');
  await ui.type('Region width', 4);
  await ui.click('button', 'Source ROI');
  await ui.idle();
  expect(await page.locator('.step').count()).toBe(0);
  await ui.activate('result');
  await ui.click('button', 'Size, regions and edges');
  expect(await ui.field('Source ROI width').inputValue()).toBe('4');
});

test('settings follow into another arrangement, unless they would spoil its point', async () => {
  const { ui } = await openWindow([await redAndBlue(), '--workspace', 'resize']);
  const values = (...names: string[]) => Promise.all(names.map((name) => ui.field(name).inputValue()));
  await ui.type('Factor x', 2);
  await ui.type('Shift x', 0.25);
  await ui.click('radio', 'Two filters');
  await ui.activate('second');
  expect(await values('Factor x', 'Shift x')).toEqual(['2', '0.25']);
  expect(await ui.titles()).toEqual(['Source', 'Lanczos advanced', 'Linear', 'Difference']);
  await ui.click('radio', 'Half texel');
  expect(await values('dx')).toEqual(['-0.25']);
  await ui.activate('exact');
  expect(await values('Factor x', 'Shift x')).toEqual(['1', '0.25']);
  await ui.run('Trap: The half texel');
  expect(await values('dx')).toEqual(['0']);

  await ui.click('tab', 'Distance');
  await ui.type('Threshold', 60);
  await ui.click('radio', 'With Voronoi');
  await ui.activate('voronoi');
  expect(await values('Threshold')).toEqual(['60']);
});
