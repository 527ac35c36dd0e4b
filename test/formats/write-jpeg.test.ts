import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { open, save } from '../../app/index.ts';
import { scratchFolder } from '../support/files.ts';
import { worstError } from '../support/images.ts';
import { decoded, ffmpeg, hasFfmpeg, packedBytes, planarBytes } from './support.ts';

const scratch = scratchFolder();
const fixture = (name: string) => open(`test/fixtures/formats/${name}`);
const BEST = { quality: 100 };

describe.skipIf(!hasFfmpeg)('as ffmpeg reads it', () => {
  const pattern = (name: string, ...options: string[]) => {
    ffmpeg(['-f', 'lavfi', '-i', 'testsrc=67x35', '-frames:v', '1', ...options, scratch(name)]);
    return open(scratch(name));
  };

  test.each(['yuvj420p', 'yuvj422p', 'yuvj444p'])('the planes of %s go in as they are', async (format) => {
    const image = await pattern(`${format}.jpg`, '-pix_fmt', format);
    const notes = await save(image, scratch(`${format}-again.jpg`), BEST);
    expect(notes).toEqual([expect.stringMatching(/lossy.*100/)]);
    expect(worstError(decoded(scratch(`${format}-again.jpg`)), await planarBytes(image))).toBeLessThanOrEqual(2);
  });

  test.each([
    ['rgb24', 'rgb24'],
    ['gray', 'gray'],
    ['rgb48be', 'rgb24'],
  ])('%s keeps its colours', async (format, asRead) => {
    await save(await pattern(`${format}.png`, '-pix_fmt', format), scratch(`${format}.jpg`), BEST);
    const [ours, source] = ['jpg', 'png'].map((extension) => decoded(scratch(`${format}.${extension}`), asRead));
    expect(worstError(ours, source)).toBeLessThanOrEqual(5);
  });

  test('video levels are stretched, with a note', async () => {
    const notes = await save(await pattern('video.y4m', '-pix_fmt', 'yuv444p'), scratch('video.jpg'), BEST);
    expect(notes.join()).toMatch(/recoded/);
    expect(worstError(decoded(scratch('video.jpg')), decoded(scratch('video.y4m'), 'yuvj444p'))).toBeLessThanOrEqual(3);
  });

  test('the orientation is carried', async () => {
    await save(await fixture('more/phone.heic'), scratch('turned.jpg'));
    expect(await open(scratch('turned.jpg'))).toMatchObject({ width: 180, file: { orientation: 6 } });
  });
});

test('linear light becomes the picture that a PNG would hold', async () => {
  const image = await fixture('more/runs.hdr');
  await save(image, scratch('light.jpg'), BEST);
  await save(await open(scratch('light.jpg')), scratch('back.png'));
  const encoded = (value: number) =>
    255 * Math.min(1, value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
  const expected = new Float32Array(new Uint8Array(await packedBytes(image)).buffer).map(encoded);
  expect(worstError(await packedBytes(await open(scratch('back.png'))), expected)).toBeLessThanOrEqual(5);
});

test('the profile is carried', async () => {
  const image = await fixture('../colour/display-p3.png');
  await save(image, scratch('profile.jpg'));
  expect(image.meaning.profile.data.length).toBeGreaterThan(100);
  expect((await open(scratch('profile.jpg'))).meaning.profile).toEqual(image.meaning.profile);
});

test('a lower quality makes a smaller file', async () => {
  const image = await fixture('more/rgb.qoi');
  for (const quality of [10, 95]) await save(image, scratch(`${quality}.jpg`), { quality });
  expect(statSync(scratch('10.jpg')).size).toBeLessThan(statSync(scratch('95.jpg')).size);
});

test.each([
  [
    'rgba.qoi',
    'a.jpg',
    {},
    { code: 'unfit-format', remedies: expect.arrayContaining([{ kind: 'write', to: 'rgb24', loses: 'alpha' }]) },
  ],
  ['rgb.qoi', 'a.jpg', { exact: true }, { code: 'unfit-format', message: expect.stringContaining('lossy') }],
  ['rgb.qoi', 'a.jpg', { quality: 0 }, { code: 'invalid', facts: { setting: 'quality' } }],
  ['rgb.qoi', 'a.png', { quality: 80 }, { code: 'invalid', facts: { setting: 'quality' } }],
])('%s as %s with %o is refused', async (name, output, options, refusal) => {
  await expect(save(await fixture(`more/${name}`), scratch(output), options)).rejects.toMatchObject(refusal);
});
