// These use the ffmpeg on the PATH. Run them with an old and a new one.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { resolve } from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { approve, check, compare, open } from '../../app/index.ts';
import { hasFfmpeg } from '../formats/support.ts';
import { CLI } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { childrenOf, ffmpegIn, fullDecode, OPEN_H264, OPEN_HEVC, pattern, withSources } from './clips.ts';

const scratch = scratchFolder();
const ffmpeg = (line: string) => ffmpegIn(scratch(), line);
const bytesOf = (name: string) => readFileSync(scratch(name));
const join = (name: string, ...parts: string[]) => writeFileSync(scratch(name), Buffer.concat(parts.map(bytesOf)));
const textsOf = ({ notes }) => notes.map(({ text }) => text).join('\n');

/** Puts a script in place of ffmpeg, which ends by running the real one. */
function wrapFfmpeg(name: string, script: string) {
  const real = execFileSync('sh', ['-c', 'command -v ffmpeg'], { encoding: 'utf8' }).trim();
  mkdirSync(scratch(name));
  writeFileSync(scratch(name, 'ffmpeg'), `#!/bin/sh\n${script}\nexec ${real} "$@"\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${scratch(name)}:${process.env.PATH}`);
}

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!hasFfmpeg)('encoded video', () => {
  beforeAll(() => {
    ffmpeg(`${pattern(40)} ${OPEN_H264} open.mp4 ${OPEN_HEVC} hevc.mp4 -c:v libx264 -g 10 closed.h264`);
    ffmpeg('-i open.mp4 -c copy open.mkv -c copy open.ts -c copy open.h264 -c copy open.mov -c copy open.m2ts');
    ffmpeg('-i hevc.mp4 -c copy open.hevc -c copy hevc.ts -c copy hevc.mkv');
    ffmpeg('-i open.mp4 -c copy -movflags faststart fast.mp4 -c copy -movflags frag_keyframe fragments.mp4');
    ffmpeg('-ss 0.53 -i open.mp4 -c copy edited.mp4 -c copy begun-late.mkv');
    ffmpeg('-i open.ts -map 0 -c copy -output_ts_offset 95442 wrapping.ts');
    ffmpeg(`${pattern(40)} -vf select=lt(mod(n\\,7)\\,4) -fps_mode vfr ${OPEN_H264} variable.mkv`);
    ffmpeg(
      `${pattern(24)} -c:v libaom-av1 -cpu-used 8 -g 8 av1.ivf -c:v libvpx-vp9 -g 8 vp9.webm -c:v mpeg2video -bf 2 mpeg2.ts`,
    );
    ffmpeg('-i av1.ivf -c copy av1.obu');
    ffmpeg(
      `${pattern(24)} -vf setfield=tff -c:v libx264 -g 8 -x264-params tff=1 fields.ts -c:v libx264 -x264-params keyint=8:intra-refresh=1 refresh.mp4`,
    );
    ffmpeg(`${pattern(12, '34x18')} -pix_fmt yuv444p10le -c:v libx264 small.h264 -c:v libx264 small.ts`);
    join('resized.h264', 'closed.h264', 'small.h264', 'open.h264');
    join('joined.ts', 'open.ts', 'small.ts');
  });

  test.each([
    ...['open.mp4', 'open.mov', 'open.mkv', 'open.ts', 'open.m2ts', 'open.h264', 'closed.h264', 'fragments.mp4'],
    ...['hevc.mp4', 'hevc.mkv', 'hevc.ts', 'open.hevc', 'av1.ivf', 'av1.obu', 'vp9.webm', 'mpeg2.ts', 'fields.ts'],
    ...['edited.mp4', 'begun-late.mkv', 'variable.mkv', 'refresh.mp4', 'wrapping.ts', 'resized.h264', 'joined.ts'],
  ])('%s gives the frames of a full decode, in order and by seeking', async (name) => {
    const [path, truth] = [scratch(name), fullDecode(scratch(name))];
    expect(new Set(truth).size).toBeGreaterThan(15);
    await withSources(async (md5, sources) => {
      expect((await sources.describe({ path })).file.frames).toBe(truth.length);
      for (const [frame, digest] of truth.entries()) expect(await md5({ path, frame }), `frame ${frame}`).toBe(digest);
    });
    for (const frame of [truth.length - 1, Math.min(19, truth.length - 8)])
      expect(await withSources((md5) => md5({ path, frame })), `frame ${frame} alone`).toBe(truth[frame]);
  });

  test('stepping back, and two readers at once, start few decoders', async () => {
    ffmpeg(`${pattern(900)} ${OPEN_H264} -preset veryfast long.mp4`);
    const [path, truth] = [scratch('long.mp4'), fullDecode(scratch('long.mp4'))];
    wrapFfmpeg('counting', `echo >> ${scratch('starts')}`);
    await withSources(async (md5) => {
      for (let frame = 0; frame < 400; frame++)
        expect(await Promise.all([frame, frame + 450].map((each) => md5({ path, frame: each })))).toEqual([
          truth[frame],
          truth[frame + 450],
        ]);
    });
    expect(bytesOf('starts').length).toBe(2);
    await withSources(async (md5) => {
      for (let frame = 899; frame > 500; frame--) expect(await md5({ path, frame })).toBe(truth[frame]);
    });
    expect(bytesOf('starts').length).toBeLessThanOrEqual(2 + 7);
    await withSources(async (md5) => {
      const frames = [800, 30, 410, 600, 205, 95, 31];
      expect(await Promise.all(frames.map((frame) => md5({ path, frame })))).toEqual(frames.map((each) => truth[each]));
    });
    expect(childrenOf(process.pid)).toEqual([]);
  });

  test('says what the stream says, and guesses the rest as players do', async () => {
    const marks = 'setparams=range=pc:colorspace=bt2020nc:color_trc=smpte2084:color_primaries=bt2020';
    const flags = '-color_range pc -colorspace bt2020nc -color_trc smpte2084 -color_primaries bt2020';
    ffmpeg(`${pattern(2)} -vf format=yuv420p10le,${marks} ${flags} -c:v libx264 -x264-params chromaloc=2 marked.mp4`);
    expect((await open(scratch('marked.mp4'))).meaning).toMatchObject({
      ...{ matrix: 'bt2020', range: 'full', siting: 'top-left', transfer: 'pq', depth: 10 },
      origins: { matrix: 'file', range: 'file', siting: 'file', transfer: 'file', primaries: 'file' },
    });
    ffmpeg(`${pattern(1, '32x578')} -c:v libx264 tall.mp4`);
    const guessed = { range: 'limited', siting: 'left', origins: { matrix: 'guess' } };
    expect((await open(scratch('tall.mp4'))).meaning).toMatchObject({ ...guessed, matrix: 'bt709' });
    const { meaning, file } = await open(scratch('open.mp4'), { frame: 10 });
    expect(meaning).toMatchObject({ ...guessed, matrix: 'bt601' });
    expect(file.clip).toEqual({ rate: [25, 1], time: 0.4, type: 'I', isKey: true });
    expect((await open(scratch('fields.ts'))).file.clip.fields).toBe('top-first');
    const listed = await withSources((_, sources) => sources.listFrames({ path: scratch('variable.mkv') }));
    expect(listed.times.slice(0, 6)).toEqual([0, 0.04, 0.08, 0.12, 0.28, 0.32]);
  });

  test('a rotation becomes the orientation, and leaves the samples', async () => {
    const bytes = Buffer.from(bytesOf('open.mp4'));
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [index, value] of [0, 1, 0, -1, 0].entries()) bytes.writeInt32BE(value * 65536, matrix + 4 * index);
    writeFileSync(scratch('phone.mp4'), bytes);
    expect(await open(scratch('phone.mp4'))).toMatchObject({ width: 64, file: { orientation: 6 } });
    expect(await withSources((md5) => md5({ path: scratch('phone.mp4') }))).toBe(fullDecode(scratch('open.mp4'))[0]);
  });

  test('an encode equals its decode, in any container', async () => {
    ffmpeg('-i open.mp4 decoded.y4m');
    for (const name of ['open.mkv', 'open.ts'])
      expect(await compare(scratch(name), scratch('decoded.y4m'))).toMatchObject({ pass: true });
  });

  test.each(['libvpx', 'libvpx-vp9'])('the alpha of a WebM from %s counts', async (codec) => {
    const [solid, faint] = [255, 60].map((alpha) => {
      ffmpeg(`${pattern(4)},format=yuva420p,lutyuv=a=${alpha} -c:v ${codec} -auto-alt-ref 0 -g 2 ${alpha}.webm`);
      return scratch(`${alpha}.webm`);
    });
    const { pass, reasons } = await compare(
      { source: { path: faint, frame: 3 }, steps: [] },
      { source: { path: solid, frame: 3 }, steps: [] },
    );
    expect([pass, reasons]).toEqual([false, [expect.stringMatching(/^A.* differ/)]]);
  });

  test.each(['mjpeg', 'libx264', 'mpeg4 -bf 2'])('an AVI of %s gives the frames of a full decode', async (codec) => {
    const path = scratch(`${codec.slice(0, 5)}.avi`);
    ffmpeg(`${pattern(12)} -c:v ${codec} -g 4 ${path}`);
    const truth = fullDecode(path);
    for (const frame of [0, 6, 11]) expect(await withSources((md5) => md5({ path, frame }))).toBe(truth[frame]);
    const cut = `${path}.cut.avi`;
    writeFileSync(cut, readFileSync(path).subarray(0, -260));
    await expect(compare(cut, cut)).rejects.toMatchObject({ code: 'damaged-file' });
  });

  test('other containers are named, and not guessed at as raw', async () => {
    ffmpeg(`${pattern(2)} a.flv a.mxf a.wmv a.nut a.ogv a.mpg a.vob`);
    for (const extension of ['flv', 'mxf', 'wmv', 'nut', 'ogv', 'mpg', 'vob'])
      await expect(open(scratch(`a.${extension}`)), extension).rejects.toThrow(/is an? [\w ]+ (video|stream)/);
  });

  test.each([
    ['sgi', 'an SGI image'],
    ['ras', 'a Sun raster'],
    ['pcx', 'a PCX image'],
    ['ico', 'a Windows icon'],
  ])('a frame saved as .%s is named too', async (extension, kind) => {
    ffmpeg(`${pattern(1)} -pix_fmt bgr24 a.${extension}`);
    await expect(open(scratch(`a.${extension}`))).rejects.toThrow(kind);
  });

  test.each(['open.mp4', 'fragments.mp4'])('a clip that is joined to %s counts', async (name) => {
    join('same.mp4', name, name);
    join('other.mp4', name, 'hevc.mp4');
    const { reasons } = await compare(scratch('other.mp4'), scratch('same.mp4'));
    expect(reasons).toContainEqual(expect.stringContaining('second clip'));
  });

  test('a worker thread reads a clip without a warning', () => {
    const read = `import(${JSON.stringify(resolve('dist/index.js'))}).then(({ compare }) => compare('open.mp4', 'open.mkv'))`;
    const script = `new (require('node:worker_threads').Worker)(${JSON.stringify(read)}, { eval: true })`;
    const { status, stderr } = spawnSync(process.execPath, ['-e', script], { cwd: scratch(), encoding: 'utf8' });
    expect([status, stderr]).toEqual([0, '']);
  });

  test('further streams are layers, and cover art is none', async () => {
    ffmpeg('-i open.mp4 -frames:v 1 cover.png');
    ffmpeg('-i open.mp4 -i hevc.mp4 -map 0 -map 1 -c copy two.mkv -map 0 -map 0 -c copy twice.mkv');
    ffmpeg('-i open.mp4 -i cover.png -map 0 -map 1 -c copy -disposition:v:1 attached_pic covered.mp4');
    expect(await compare(scratch('two.mkv'), scratch('twice.mkv'))).toMatchObject({ pass: false, layer: 'video1' });
    expect((await compare(scratch('two.mkv'), scratch('open.mkv'))).pass).toBe(false);
    expect((await compare(scratch('covered.mp4'), scratch('open.mkv'))).pass).toBe(true);
  });

  test.each(['fast.mp4', 'open.mkv', 'open.ts', 'open.h264', 'av1.ivf', 'av1.obu', 'hevc.ts'])(
    '%s, cut short, opens but does not even match itself',
    async (name) => {
      const path = scratch(`cut-${name}`);
      writeFileSync(path, bytesOf(name).subarray(0, Math.floor(bytesOf(name).length * 0.7)));
      expect(await withSources((md5) => md5({ path }))).toBe(fullDecode(scratch(name))[0]);
      await expect(compare(path, path)).rejects.toMatchObject({
        code: 'damaged-file',
        message: expect.stringMatching(/frame [12]\d\b/),
      });
    },
  );

  test('damage is placed, and the frames before and well after it can be seen', async () => {
    const bytes = Buffer.from(bytesOf('long.mp4'));
    const packets = execFileSync('ffprobe', '-v error -show_entries packet=pos,flags -of csv=p=0 long.mp4'.split(' '), {
      cwd: scratch(),
      encoding: 'utf8',
    });
    const key = Number([...packets.matchAll(/(\d+),K/g)][30][1]);
    writeFileSync(scratch('broken.mp4'), bytes.fill(0x55, key + 60, key + 200));
    const [path, truth] = [scratch('broken.mp4'), fullDecode(scratch('long.mp4'))];
    await expect(compare(path, path)).rejects.toThrow(/damaged MP4 file.*frame (29[5-9]|300)\b/);
    await withSources(async (md5) => {
      await expect(md5({ path, frame: 303 })).rejects.toMatchObject({ code: 'damaged-file' });
      for (const frame of [292, 293, 330]) expect(await md5({ path, frame })).toBe(truth[frame]);
    });
  });

  test('damage is found also where no later key frame can be decoded from', async () => {
    ffmpeg('-i broken.mp4 -c copy broken.ts');
    await expect(compare(scratch('broken.ts'), scratch('broken.ts'))).rejects.toThrow(/frame (29[5-9]|300)\b/);
  });

  test('a capture that starts between key frames shows the rest, and says what it leaves out', async () => {
    ffmpeg(`${pattern(40)} -c:v libx264 -g 10 closed.ts`);
    writeFileSync(scratch('late.ts'), bytesOf('closed.ts').subarray(188 * 24));
    const [path, truth] = [scratch('late.ts'), fullDecode(scratch('late.ts'))];
    const image = await open(path);
    expect([image.file.frames, textsOf(image)]).toEqual([truth.length, expect.stringContaining('first key frame')]);
    expect(await withSources((md5) => md5({ path, frame: 12 }))).toBe(truth[12]);
  });

  test('a name is only a name, and content opens nothing else', async () => {
    for (const name of ['-i.mp4', 'concat:a|b.mp4', 'a b\n%03d.mp4', 'nameless']) {
      copyFileSync(scratch('open.mp4'), scratch(name));
      expect((await open(scratch(name))).file).toMatchObject({ format: 'mp4', frames: 40 });
    }
    const connected = vi.fn((socket) => socket.destroy());
    const server = createServer(connected).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const playlist = `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:${server.address().port}/a.ts\n#EXT-X-ENDLIST\n`;
    const list = `ffconcat version 1.0\nfile open.mp4\n`;
    for (const start of ['', bytesOf('open.mp4').toString('latin1', 0, 32), '\x1aE\xdf\xa3']) {
      for (const text of [playlist, list]) {
        writeFileSync(scratch('list.mp4'), start + text, 'latin1');
        await expect(open(scratch('list.mp4'))).rejects.toMatchObject({ code: expect.stringMatching(/-file$/) });
      }
    }
    server.close();
    expect(connected).not.toHaveBeenCalled();
  });

  test('without ffmpeg it says what is missing', async () => {
    copyFileSync(scratch('open.mp4'), scratch('unseen.mp4'));
    vi.stubEnv('PATH', scratch('nowhere'));
    await expect(open(scratch('unseen.mp4'))).rejects.toMatchObject({ code: 'no-ffmpeg' });
  });

  test('a decoder that is silent still ends when we are killed', async () => {
    wrapFfmpeg('silent', `echo $$ > ${scratch('id')}\nexec sleep 60`);
    const child = spawn(process.execPath, [CLI, 'info', scratch('open.mp4')]);
    await vi.waitFor(() => expect(bytesOf('id').toString()).toMatch(/\d\n/), 30_000);
    const status = `/proc/${Number(bytesOf('id'))}/status`;
    child.kill('SIGKILL');
    await vi.waitFor(
      () => expect(existsSync(status) ? readFileSync(status, 'utf8') : 'zombie').toMatch('zombie'),
      5000,
    );
  });

  test('folders check clips but not TypeScript, and approving copies a whole clip only', async () => {
    const [actual, baseline] = [scratch('new'), scratch('old')];
    for (const folder of [actual, baseline]) mkdirSync(folder);
    copyFileSync(scratch('hevc.ts'), scratch('new/clip.ts'));
    copyFileSync(scratch('open.ts'), scratch('old/clip.ts'));
    writeFileSync(scratch('new/code.ts'), 'export {};\n');
    expect((await check({ actual, baseline })).results).toMatchObject([{ name: 'clip.ts', status: 'failed' }]);
    const side = (path) => ({ source: { path, frame: 3 } });
    const checks = [{ name: 'one', actual: side('new/clip.ts'), baseline: side('old/clip.ts') }];
    writeFileSync(scratch('suite.json'), JSON.stringify({ version: 1, checks }));
    expect((await approve(scratch('suite.json'))).refused).toMatchObject([
      { reason: expect.stringMatching(/one frame/) },
    ]);
    expect(bytesOf('old/clip.ts')).toEqual(bytesOf('open.ts'));
    expect((await approve({ actual, baseline })).refused).toEqual([]);
    expect(bytesOf('old/clip.ts')).toEqual(bytesOf('hevc.ts'));
  });
});
