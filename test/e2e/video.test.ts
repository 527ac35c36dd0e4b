import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ffmpegIn, OPEN_H264 } from '../sources/clips.ts';
import { scratchFolder } from '../support/files.ts';
import { openWindow } from './support/scene.ts';

const scratch = scratchFolder();

test('a clip opens and steps, and a folder of numbered files becomes a sequence', async () => {
  mkdirSync(scratch('shots'));
  const pan = `-loop 1 -i ${resolve('assets/samples/sunset.png')} -vf crop=iw/2:ih/2:8*n:4*n,scale=640:360`;
  ffmpegIn(scratch(), `${pan} -frames:v 30 -pix_fmt yuv420p ${OPEN_H264} pan.mp4`);
  ffmpegIn(scratch(), '-i pan.mp4 -frames:v 6 -start_number 1001 shots/shot.%04d.png');
  const { page, ui } = await openWindow([scratch('pan.mp4'), scratch('shots')]);
  await ui.click('button', 'Open as a sequence');
  await expect.poll(() => page.getByText('starts at number 1001').count()).toBe(1);
  expect(await page.getByText('shot.1002.png').count()).toBe(0);
  await ui.type('Frame', 4);
  const first = await page.locator('.pane').first().getAttribute('data-pane');
  await expect.poll(() => ui.pane(first).textContent()).toContain('frame 4');

  await page.getByText('pan.mp4').first().click();
  await ui.type('Frame', 3);
  const early = await ui.colours(first);
  await ui.type('Frame', 21);
  await expect.poll(() => ui.colours(first)).not.toEqual(early);
  await ui.type('Frame', 3);
  await expect.poll(() => ui.colours(first)).toEqual(early);
});
