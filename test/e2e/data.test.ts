import { expect, test } from 'vitest';
import { colourOfIndex } from '../../app/model/labels.ts';
import { fixture } from '../data/support.ts';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [64, 48] as const;

test('labels lie over their photo, depth has its holes, and a distance field is examined', async () => {
  const photo = await paint(scratch('photo.png'), SIZE, () => [10, 200, 90]);
  const { page, ui, drop } = await openWindow([fixture('ids.png'), photo]);
  await page.getByRole('img', { name: 'Legend of the labels' }).waitFor();
  expect(await ui.colour('source', [2, 2], SIZE)).toEqual([10, 200, 90]);
  await ui.type('Opacity', 1);
  expect(await ui.colour('source', [48, 20], SIZE)).toEqual(colourOfIndex(15));
  await ui.hover('source', [48, 20], SIZE);
  await expect.poll(() => ui.reading('source')).toBe('48, 20 Label 15 R 10 G 200 B 90');
  expect(await page.getByRole('table', { name: /norms/i }).count()).toBe(0);

  await drop(fixture('range-camera.png'));
  await expect.poll(() => ui.summary('source')).toBe('64×48 u16');
  await ui.activate('source');
  expect(await ui.table('Statistics')).toMatchObject({ Min: ['900'], Invalid: ['240'] });
  await ui.type('Invalid value', '');
  await expect.poll(async () => (await ui.table('Statistics')).Min).toEqual(['0']);

  await drop(fixture('notch.png'));
  await expect.poll(() => ui.summary('source')).toBe('32×32 u8');
  await ui.click('tab', 'Distance');
  await expect.poll(ui.titles).toEqual(['Field', 'Gradient', 'Error', 'Plain mask', 'Shader']);
  await expect
    .poll(() => page.getByLabel('Figures of the field').textContent())
    .toMatch(/at 127.5.*greater inside.*Spread3.9/);
  await drop(fixture('ids.png'));
  await expect.poll(ui.titles).toEqual(['Mask', 'Distance field']);
});
