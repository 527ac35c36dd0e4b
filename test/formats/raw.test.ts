import { closeSync, ftruncateSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locateRawSample } from '../../app/formats/raw/read.ts';
import { open, readSamples, release, save } from '../../app/index.ts';
import { depthOf, hasChannel, sampleTypeOf, subsamplingOf } from '../../app/model/image.ts';
import { formatRaw, leastPitch, parseRaw, pixelFormat, planLayout } from '../../app/model/raw/layout.ts';
import { PIXEL_FORMAT_GROUPS } from '../../app/model/raw/pixel-formats.ts';
import { addon } from '../../app/runtime/addon.ts';
import { scratchFolder } from '../support/files.ts';
import { noise } from '../support/images.ts';
import { bytesOf, decoded, ffmpeg, hasFfmpeg, packedBytes, planarBytes, valuesOf } from './support.ts';

const scratch = scratchFolder();
const ALL = Object.values(PIXEL_FORMAT_GROUPS).flat();
const [WIDTH, HEIGHT] = [53, 7];
const SIZE = `${WIDTH}x${HEIGHT}`;

function written(name: string, bytes: Uint8Array) {
  writeFileSync(scratch(name), bytes);
  return scratch(name);
}

/** The planar, little-endian format into which ffmpeg only moves the image's samples, and its channel order. */
function plainest(image): [string, string[]] {
  const depth = sampleTypeOf(image) === 'f32' ? 'f32le' : depthOf(image) > 8 ? `${depthOf(image)}le` : '';
  const alpha = hasChannel(image, 'a') ? ['a'] : [];
  if (image.meaning.model === 'rgb') return [`gbr${alpha}p${depth}`, ['g', 'b', 'r', ...alpha]];
  if (image.meaning.model === 'grey') return [`gray${depth}`, ['y']];
  const chroma = { '1,1': 444, '2,1': 422, '2,2': 420, '1,2': 440, '4,1': 411, '4,4': 410 }[
    String(subsamplingOf(image))
  ];
  return [`yuv${alpha}${image.meaning.range === 'full' ? 'j' : ''}${chroma}p${depth}`, ['y', 'cb', 'cr', ...alpha]];
}

/** The tight rows of `bytes`, moved apart with junk between them. */
function padded(bytes: Buffer, name: string) {
  const { regions } = pixelFormat(name);
  const parts = [Buffer.alloc(13, 0xee)];
  const settings = [`rows=${HEIGHT + 5}`, 'offset=13'];
  let at = 0;
  for (const [index, region] of regions.entries()) {
    const row = leastPitch(region, WIDTH);
    settings.push(`pitch${index || ''}=${row + 7 + index}`);
    for (let y = 0; y < Math.ceil((HEIGHT + 5) / region.down); y++) {
      const line = Buffer.alloc(row + 7 + index, 0xee);
      if (y < Math.ceil(HEIGHT / region.down)) at += bytes.copy(line, 0, at, at + row);
      parts.push(line);
    }
  }
  return { bytes: Buffer.concat(parts), raw: `${name}:${SIZE},${settings}` };
}

describe.skipIf(!hasFfmpeg)('against ffmpeg', () => {
  const listed = hasFfmpeg ? ffmpeg(['-pix_fmts']).toString() : '';
  const shared = ALL.filter((name) => listed.includes(`IO... ${name} `));
  const source = bytesOf(noise('u16', WIDTH * HEIGHT * 4));
  const from = (format: string) => ['-f', 'rawvideo', '-pix_fmt', format, '-s', SIZE];

  test('it knows most of our formats', () => expect(shared.length).toBeGreaterThan(130));

  test.each(shared)('%s', async (name) => {
    const path = written(
      `${name}.bin`,
      ffmpeg([...from('rgba64le'), '-i', '-', '-f', 'rawvideo', '-pix_fmt', name, '-'], source),
    );
    const image = await open(path, { raw: `${name}:${SIZE}` });
    expect([image.file.frames, image.notes]).toEqual([1, []]);
    const [plain, order] = plainest(image);
    if (/^(rgb|bgr)(444|555|565)/.test(name)) {
      // ffmpeg repeats 5 and 6 bits to fill a byte, as we do, but pads 4 bits with zeros.
      const kept = name.includes('444') ? 0xf0 : 0xff;
      expect((await packedBytes(image)).map((byte) => byte & kept)).toEqual(decoded(path, 'rgb24', from(name)));
    } else if (/^(rgba|bgra|argb|abgr)$/.test(name)) {
      expect(await packedBytes(image, [...'rgba'])).toEqual(decoded(path, 'rgba', from(name)));
    } else if (/^(ya|grayf)/.test(name)) {
      expect(await packedBytes(image)).toEqual(decoded(path, name.replace('be', 'le'), from(name)));
    } else {
      expect(await planarBytes(image, order)).toEqual(decoded(path, plain, from(name)));
    }

    const spread = padded(readFileSync(path), name);
    const fromPadded = await open(written('padded.bin', spread.bytes), { raw: spread.raw });
    expect([await planarBytes(fromPadded), fromPadded.notes]).toEqual([await planarBytes(image), []]);
    await save(fromPadded, scratch('back.bin'), { to: name });
    // ffmpeg leaves arbitrary bits in the spare luma of an odd row and in unused bits.
    if (!/422$|^y2|[45]\d[45]..$|^x2|0rgb|0bgr|rgb0|bgr0/.test(name))
      expect(readFileSync(scratch('back.bin'))).toEqual(readFileSync(path));
    else
      expect(await planarBytes(await open(scratch('back.bin'), { raw: `${name}:${SIZE}` }))).toEqual(
        await planarBytes(image),
      );
  });

  test('y210le, which ffmpeg only reads', async () => {
    const path = written('y210.bin', bytesOf(noise('u16', 54 * 2 * 7).map((word) => word & 0xffc0)));
    const expected = decoded(path, 'yuv422p10le', ['-f', 'rawvideo', '-pix_fmt', 'y210le', '-s', '54x7']);
    expect(await planarBytes(await open(path, { raw: 'y210le:54x7' }))).toEqual(expected);
  });

  test.each([2, 46, 48, 50, 100])('v210 of width %i', async (width) => {
    const planar = bytesOf(noise('u16', width * 6).map((code) => 4 + (code % 1016)));
    const packed = ffmpeg(
      [
        '-f',
        'rawvideo',
        '-pix_fmt',
        'yuv422p10le',
        '-s',
        `${width}x3`,
        '-i',
        '-',
        '-c:v',
        'v210',
        '-f',
        'rawvideo',
        '-',
      ],
      planar,
    );
    const image = await open(written('v210.bin', packed), { raw: `v210:${width}x3` });
    expect(await planarBytes(image)).toEqual(planar);
    await save(image, scratch('back.v210'));
    expect(readFileSync(scratch('back.v210'))).toEqual(packed);
  });
});

test('every format survives a write and a read, at any size and padding', async () => {
  const layouts = fc.record({
    width: fc.integer({ min: 1, max: 70 }),
    height: fc.integer({ min: 1, max: 9 }),
    extra: fc.nat(9),
  });
  const sizes = fc.sample(layouts, { seed: 1, numRuns: ALL.length });
  for (const [index, format] of ALL.entries()) {
    const { width, height, extra } = sizes[index];
    const tight = planLayout({ format, width, height });
    // Small bytes keep floats finite, codes within their depth and 64-bit integers exact.
    const bytes = noise('u8', tight.frameBytes, index + 1).map((byte, at) =>
      /64/.test(format) && at % 8 > 4 ? 0 : byte % 2,
    );
    const image = await open(written('any.bin', bytes), { raw: `${format}:${width}x${height}` });
    const raw = formatRaw({
      format,
      width,
      height,
      pitch: tight.planes[0].pitch + extra,
      rows: height + extra,
      offset: extra,
    });
    await save(image, scratch('again.bin'), { to: raw });
    const again = await open(scratch('again.bin'), { raw });
    expect(await planarBytes(again), raw).toEqual(await planarBytes(image));
  }
});

test.each([
  ['yuv420p:5x3', 27],
  ['nv12:5x3', 27],
  ['yuyv422:5x3', 36],
  ['v210:49x2', 512],
  ['nv12:1280x720,rows=768', 1280 * 1152],
  ['yuv420p:416x240,pitch=512', 512 * 360],
  [' RGB24 : 720X4 , pitch = 0x880 ', 2176 * 4],
])('a frame of %s has %i bytes', (raw, bytes) => expect(planLayout(parseRaw(raw)).frameBytes).toBe(bytes));

test.each([
  ['yv12', [2, 1]],
  ['nv16', [1, 2]],
  ['nv61', [2, 1]],
])('%s, which ffmpeg cannot convert, has its chroma in order', async (format, [cb, cr]) => {
  const image = await open(written('order.bin', Uint8Array.of(8, 9, 1, 2)), { raw: `${format}:2x1` });
  expect([...(await planarBytes(image, ['y', 'cb', 'cr']))]).toEqual([8, 9, cb, cr]);
});

test('planes may lie anywhere', async () => {
  const path = written('apart.bin', Uint8Array.of(5, 6, 0, 1, 2, 0, 3, 4));
  const image = await open(path, { raw: 'nv12:2x2,pitch=3,offset=3,offset1=0' });
  expect([...(await planarBytes(image))]).toEqual([1, 2, 3, 4, 5, 6]);
});

test('the last plane of each frame may lack its padded rows', async () => {
  const frame = (value: number) => Buffer.alloc(4 * 8 + 4 * 2, value);
  const path = written('short.bin', Buffer.concat([frame(1), frame(2), frame(3)]));
  const image = await open(path, { raw: 'nv12:4x4,rows=8', frame: 2 });
  expect([image.file.frames, image.notes, new Set(await planarBytes(image))]).toEqual([3, [], new Set([3])]);
});

test('a sample is its code, and the probe finds its word', async () => {
  const words = Uint16Array.of(0, 0, 0, 0, 0, 0, 1 << 6, 2 << 6, 3 << 6, 1023 << 6, 512 << 6, (7 << 6) | 1);
  const image = await open(written('p010.bin', bytesOf(words)), { raw: 'p010le:2x2', frame: 1 });
  expect([await valuesOf(image, 'y'), await valuesOf(image, 'cr'), depthOf(image)]).toEqual([[1, 2, 3, 1023], [7], 10]);
  expect(image.notes).toMatchObject([{ text: expect.stringContaining('padding bits that are not zero') }]);
  expect(image.meaning.origins).toMatchObject({ matrix: 'guess', range: 'guess', siting: 'guess' });
  expect(await locateRawSample(image.file, 'cr', { x: 0, y: 0 })).toEqual({ byteOffset: 22, word: (7 << 6) | 1 });
});

test('bytes left over are named, and a short file is refused', async () => {
  const path = written('uneven.bin', new Uint8Array(61));
  expect((await open(path, { raw: 'nv12:5x3' })).notes).toMatchObject([
    { text: expect.stringContaining('7 bytes are left over') },
  ]);
  await expect(open(path, { raw: 'nv12:50x3' })).rejects.toThrow('has 61 bytes, but one frame of nv12:50x3 needs 250');
  await expect(open(path, { raw: 'nv12:5x3', frame: 2 })).rejects.toThrow('has no frame 2; it has frames 0 to 1');
});

test.each([
  ['nv13:4x4', 'nv13 is no pixel format'],
  ['nv12', 'has no size'],
  ['nv12:0x4', '1 or more'],
  ['nv12:-4x4', '1 or more'],
  ['nv12:4.5x4', 'two whole numbers'],
  ['nv12:70000x4', 'past the limit'],
  ['nv12:4x4,pitch=3', 'a row needs 4 bytes'],
  ['nv12:4x4,pitch=0', 'a row needs 4 bytes'],
  ['nv12:4x4,pitch=NaN', 'pitch must be a whole number'],
  ['nv12:4x4,pitch=99999999999', 'past the limit'],
  ['nv12:4x4,rows=3', 'less than the height'],
  ['nv12:4x4,offset=-1', 'offset must be a whole number'],
  ['nv12:4x4,pitch2=8', 'names a plane that nv12 lacks'],
  ['nv12:4x4,stride=8', 'no setting "stride"'],
  ['constructor:4x4', 'no pixel format'],
])('%s is refused', (raw, cause) => expect(() => parseRaw(raw)).toThrow(cause));

test('the last frame of a 20 GB file takes the memory of one frame', async () => {
  const frameBytes = 1920 * 1080 * 1.5;
  const frames = Math.ceil(20e9 / frameBytes);
  const file = openSync(scratch('long_1080p.nv12'), 'w');
  ftruncateSync(file, frames * frameBytes);
  writeSync(file, Uint8Array.of(77), 0, 1, frames * frameBytes - 1);
  closeSync(file);
  const before = addon.memoryInUse().host;
  const image = await open(scratch('long_1080p.nv12'), { frame: frames - 1 });
  expect(addon.memoryInUse().host - before).toBeLessThan(2 * frameBytes);
  expect([image.file.frames, (await readSamples(image, 'cr')).at(-1)]).toEqual([frames, 77]);
  expect(await locateRawSample(image.file, 'cr', { x: 959, y: 539 })).toEqual({ byteOffset: frames * frameBytes - 1 });
  release(image);
});
