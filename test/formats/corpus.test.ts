// Every public file, against an independent decoder.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { open, readSamples, UserError } from '../../app/index.ts';
import { channelNames, hasChannel, sampleTypeOf } from '../../app/model/image.ts';
import { corpus, hasCorpus } from '../support/files.ts';
import { worstError } from '../support/images.ts';
import { decoded, hasFfmpeg, packedBytes, planarBytes } from './support.ts';

const filesIn = (folder: string, pattern: RegExp) =>
  hasCorpus
    ? readdirSync(corpus(folder))
        .filter((name) => pattern.test(name))
        .map((name) => `${folder}/${name}`)
    : [folder];

const recorded = readFileSync('test/fixtures/formats/digests.tsv', 'utf8')
  .split('\n')
  .filter((line) => line && !line.startsWith('#'))
  .map((line) => line.split('\t'));

describe.skipIf(!hasCorpus)('the corpus', () => {
  test.each(recorded)('%s has the samples that %s gave', async (name, _, shape, digest, only) => {
    const image = await open(corpus(name));
    const bytes = await packedBytes(image, only && [only]);
    if (sampleTypeOf(image) === 'f32') {
      // Decoders differ in which NaN they give.
      for (let at = 0; at < bytes.length; at += 4)
        if (Number.isNaN(bytes.readFloatLE(at))) bytes.writeUInt32LE(0x7fc00000, at);
    }
    expect(`${image.width}x${image.height}x${channelNames(image).length} ${sampleTypeOf(image)}`).toBe(shape);
    expect(createHash('sha256').update(bytes).digest('hex').slice(0, 16)).toBe(digest);
  });

  test('every PNG, TIFF, BMP and PNM file is recorded', () => {
    const folders = ['pngsuite', 'pixelmatch', 'tiff', 'bmp', 'pnm'];
    const names = recorded.map(([name]) => name);
    expect(
      folders.flatMap((folder) => filesIn(folder, /\.(png|tiff?|bmp|p.m)$/)).filter((name) => !names.includes(name)),
    ).toEqual([]);
  });

  test.each(filesIn('pngsuite/broken', /png$/))('%s is refused', async (name) => {
    const error = await open(corpus(name)).catch((error) => error);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(
      new RegExp(`${name} is a damaged PNG file: .*(signature|checksum|colour type|no pixel data)`),
    );
  });

  test('the 12-bit JPEG is refused as such', async () => {
    await expect(open(corpus('jpeg/monkey12.jpg'))).rejects.toThrow(/monkey12.jpg cannot be read: it is a 12-bit JPEG/);
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 8])('orientation %i is reported, and not applied', async (orientation) => {
    const image = await open(corpus(`jpeg-exif/Landscape_${orientation}.jpg`));
    expect([image.file.orientation, image.width > image.height]).toEqual([orientation, orientation < 5]);
  });

  test('colour tags and windows are reported', async () => {
    expect((await open(corpus('pngsuite/g03n2c08.png'))).file.colourTags).toEqual({ gamma: '0.35' });
    expect((await open(corpus('exr/t07.exr'))).file.tags['display window']).toBe('-40 -40 to 440 330');
  });

  test('arithmetic coding gives the planes of the same picture with Huffman coding', async () => {
    const [arithmetic, huffman] = await Promise.all(
      ['testimgari', 'testimgint'].map((name) => open(corpus(`jpeg/${name}.jpg`))),
    );
    expect((await planarBytes(arithmetic)).equals(await planarBytes(huffman))).toBe(true);
  });

  describe.skipIf(!hasFfmpeg)('against ffmpeg', () => {
    const jpegs = [...filesIn('jpeg', /^(?!monkey12|testimgari|.*cmyk).*jpg$/), ...filesIn('jpeg-exif', /jpg$/)];
    test.each(jpegs)('%s has its stored planes, within the rounding of the inverse DCT', async (name) => {
      expect(worstError(await planarBytes(await open(corpus(name))), decoded(corpus(name)))).toBeLessThanOrEqual(1);
    });

    test.each([...filesIn('yuv', /y4m$/), ...filesIn('yuv/derived', /y4m$/)])('%s has every frame', async (name) => {
      const { frames } = (await open(corpus(name))).file;
      const all = await Promise.all(
        Array.from({ length: frames }, async (_, frame) => planarBytes(await open(corpus(name), { frame }))),
      );
      expect(Buffer.concat(all).equals(decoded(corpus(name)))).toBe(true);
    });

    test.each([
      ['yuv/sparks_ref_480x270.yuv42010le.yuv', 'yuv420p10le', '480x270', 'yuv420p10le'],
      ['yuv/sparks_dis_480x270.yuv42010le.yuv', 'yuv420p10le', '480x270', 'yuv420p10le'],
      ['yuv/derived/kodim03_161x121_nv12.yuv', 'nv12', '161x121', 'yuv420p'],
    ])('%s opens by its name', async (name, format, size, planar) => {
      const image = await open(corpus(name));
      expect(image.file.raw).toBe(`${format}:${size}`);
      expect(
        (await planarBytes(image)).equals(
          decoded(corpus(name), planar, ['-f', 'rawvideo', '-pix_fmt', format, '-s', size]),
        ),
      ).toBe(true);
    });

    // ffmpeg's own decoder shares no code with OpenEXR. The other files are among the recorded ones.
    test.each(filesIn('exr', /^(Bright|Gray|line|stripes|t01).*exr$/))('%s', async (name) => {
      const image = await open(corpus(name));
      const names = hasChannel(image, 'y')
        ? ['y']
        : ['g', 'b', 'r', 'a'].filter((channel) => hasChannel(image, channel));
      const expected = new Float32Array(new Uint8Array(decoded(corpus(name))).buffer);
      const planes = await Promise.all(names.map((channel) => readSamples(image, channel)));
      expect(
        worstError(
          planes.flatMap((plane) => [...plane]),
          expected,
        ),
      ).toBe(0);
    });
  });
});
