import { closeSync, copyFileSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Ffmpeg } from '../../app/formats/ffmpeg.ts';
import { ImageFile } from '../../app/formats/index.ts';
import { open } from '../../app/index.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { scratchFolder } from '../support/files.ts';
import { hasFfmpeg } from './support.ts';

const scratch = scratchFolder();
const AVIF = 'test/fixtures/formats/more/420.avif';
const pipes = () => readdirSync('/proc/self/fd').length;

afterEach(() => vi.unstubAllEnvs());

test('without ffmpeg a file is described, and reading it says what is missing', async () => {
  vi.stubEnv('PATH', scratch('nowhere'));
  const file = await ImageFile.open({ path: AVIF });
  expect(await file.describe({ frame: 0 }).finally(() => file.close())).toMatchObject({ width: 21, height: 13 });
  await expect(open(AVIF)).rejects.toMatchObject({
    code: 'no-ffmpeg',
    message: expect.stringContaining('not installed'),
  });
});

test('cancelling ends a decoder that says nothing, and closes its pipes', async () => {
  writeFileSync(scratch('ffmpeg'), `#!/bin/sh\necho $$ > ${scratch('id')}\nexec /bin/sleep 60\n`, { mode: 0o755 });
  vi.stubEnv('PATH', scratch(''));
  const file = await ImageFile.open({ path: AVIF });
  const [stop, before] = [new AbortController(), pipes()];
  const reading = withCompute('cpu', (compute) => file.read(compute, [{ frame: 0 }]), { signal: stop.signal });
  await vi.waitFor(() => expect(readFileSync(scratch('id'), 'utf8')).toMatch(/\d\n/), 5000);
  stop.abort();
  await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
  expect(() => process.kill(Number(readFileSync(scratch('id'), 'utf8')), 0)).toThrow('ESRCH');
  expect(pipes()).toBeLessThanOrEqual(before);
  await file.close();
});

describe.skipIf(!hasFfmpeg)('with ffmpeg', () => {
  test.each(['-version.avif', 'concat:a|b.avif', '%03d.avif'])('the name %s means nothing to it', async (name) => {
    copyFileSync(AVIF, scratch(name));
    expect((await open(scratch(name))).width).toBe(21);
  });

  async function firstBytes(content: string) {
    writeFileSync(scratch('clip'), content, 'latin1');
    const input = openSync(scratch('clip'), 'r');
    const ffmpeg = new Ffmpeg({ path: 'clip', demuxer: 'yuv4mpegpipe', input });
    closeSync(input);
    return withCompute('cpu', async (compute) => {
      const memory = await ffmpeg.read(compute, 4);
      await ffmpeg.finish(compute);
      const plane = {
        width: 4,
        height: 1,
        pitch: 4,
        offset: 0,
        channels: ['y'],
        type: 'u8',
        subsampling: [1, 1],
      } as const;
      return String(await compute.download({ ...plane, memory }));
    }).finally(() => ffmpeg.stop());
  }

  test('it reads an open file, which must decode to just what was expected', async () => {
    const header = 'YUV4MPEG2 W2 H2 F1:1 Cmono\n';
    expect(await firstBytes(`${header}FRAME\nabcd`)).toBe('abcd');
    await expect(firstBytes(`${header}FRAME\nabcdFRAME\nabcd`)).rejects.toThrow('more samples');
  });

  test('a playlist is not followed', async () => {
    writeFileSync(scratch('other.y4m'), 'YUV4MPEG2 W2 H2 F1:1 Cmono\nFRAME\nabcd');
    await expect(firstBytes('ffconcat version 1.0\nfile other.y4m\n')).rejects.toMatchObject({ fault: 'damaged' });
  });
});
