import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { withEvaluator } from '../../app/engine/evaluator.ts';
import { compare } from '../../app/index.ts';
import { readPlane } from '../../app/runtime/planes.ts';
import { planescope } from '../support/cli.ts';
import { seeded } from '../support/images.ts';
import { trees } from './support.ts';

const at = trees()({});
const ffmpeg = (...args: string[]) =>
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { cwd: at(), maxBuffer: 2 ** 24 });
const PHOTO = new URL('../../assets/samples/sunset.png', import.meta.url).pathname;
const FRAMES = 24;
const ALL = Array.from({ length: FRAMES }, (_, frame) => frame);
const [WIDTH, HEIGHT] = [192, 108];
const FRAME_BYTES = (WIDTH * HEIGHT * 3) / 2;
const recipe = (name: string, raw = `yuv420p:${WIDTH}x${HEIGHT}`) => ({ source: { path: at(name), raw } });

const crop = (x: string) => `crop=${WIDTH}:${HEIGHT}:${x}:100`;
const SCENES = {
  pan: ['-loop', '1', '-i', PHOTO, '-vf', crop('40+3*n')],
  moving: ['-f', 'lavfi', '-i', `testsrc2=${WIDTH}x${HEIGHT}`],
  still: ['-loop', '1', '-i', PHOTO, '-vf', crop('40')],
  grainy: ['-loop', '1', '-i', PHOTO, '-vf', `${crop('40')},noise=alls=10:allf=t`],
  fade: ['-loop', '1', '-i', PHOTO, '-vf', `${crop('40')},fade=in:0:${FRAMES}`],
};

beforeAll(() => {
  for (const [name, input] of Object.entries(SCENES))
    ffmpeg(...input, '-frames:v', String(FRAMES), '-pix_fmt', 'yuv420p', `${name}.yuv`);
});

const RAW_INPUT = ['-f', 'rawvideo', '-s', `${WIDTH}x${HEIGHT}`, '-pix_fmt', 'yuv420p', '-i'];

/** A scene's frames in this order, where -1 is a grey one, through x264 if a quality is given. */
function edited(scene: string, order: number[], crf?: number) {
  const frames = readFileSync(at(`${scene}.yuv`));
  const frameAt = (frame: number) =>
    frame < 0 ? Buffer.alloc(FRAME_BYTES, 128) : frames.subarray(frame * FRAME_BYTES, (frame + 1) * FRAME_BYTES);
  writeFileSync(at('edited.yuv'), Buffer.concat(order.map(frameAt)));
  if (crf !== undefined) {
    ffmpeg(...RAW_INPUT, 'edited.yuv', '-c:v', 'libx264', '-crf', String(crf), '-threads', '1', 'edited.h264');
    ffmpeg('-i', 'edited.h264', 'edited.yuv');
  }
  return recipe('edited.yuv');
}

const spliced = (start: number, count: number, ...added: number[]) => ALL.toSpliced(start, count, ...added);

describe.each([
  ['pan', undefined],
  ['pan', 23],
  ['moving', 26],
])('the order of frames, in %s at crf %s', (scene, crf) => {
  test.each([
    [spliced(9, 1), ['Frame 9 is missing.']],
    [spliced(0, 5), ['The clip starts late: frames 0 to 4 are missing.']],
    [spliced(9, 0, 8), ['Frame 8 is repeated, as frame 9.']],
    [spliced(9, 2, 8, 8), ['Frame 8 is repeated, as frames 9 and 10.', 'Frames 9 and 10 are missing.']],
    [spliced(9, 2, 10, 9), ["Frames 9 and 10 are out of order: they are the reference's 10, 9."]],
    [spliced(0, 0, -1, -1), ['Frames 0 and 1 are not in the reference.']],
    [spliced(9, 0, -1), ['Frame 9 is not in the reference.']],
    [spliced(4, 1).toSpliced(15, 0, 15), ['Frame 4 is missing.', 'Frame 15 is repeated, as frame 15.']],
  ])('%#: names what happened, and measures the aligned frames', async (order, texts) => {
    const settings = { explain: true, tolerance: { minMeanPsnr: 10 } };
    const verdict = await compare(edited(scene, order, crf), recipe(`${scene}.yuv`), settings);
    expect(verdict.sequence.alignment.map(({ text }) => text)).toEqual(texts);
    expect([verdict.pass, verdict.reasons[0]]).toEqual([false, texts[0]]);
    expect(verdict.sequence.frames.map(({ reference }) => reference ?? -1)).toEqual(order);
    expect(verdict.sequence.channels[0].psnr.least).toBeGreaterThan(crf ? 27 : 1e9);
    expect(verdict.explanations[0].cause).toBe('frame-order');
    expect(verdict.explanations.map(({ cause }) => cause)).not.toContain('shift');
  });
});

describe('no fault of order is made up', () => {
  test.each(Object.keys(SCENES).flatMap((scene) => [35, 51].map((crf) => [scene, crf])))(
    'for %s at crf %i',
    async (scene, crf) => {
      const verdict = await compare(edited(scene, ALL, crf), recipe(`${scene}.yuv`), { tolerance: { minPsnr: 5 } });
      expect([verdict.sequence.alignment, verdict.reasons]).toEqual([[], []]);
    },
  );

  test('for a still scene of another length, a ruined frame or another clip', async () => {
    for (const order of [spliced(9, 1), spliced(9, 0, 8)]) {
      const { reasons } = await compare(edited('still', order, 23), recipe('still.yuv'), { tolerance: { minPsnr: 5 } });
      expect(reasons).toEqual([`The frame count differs: ${order.length} against the reference's 24.`]);
    }
    expect((await compare(edited('pan', spliced(9, 1, -1), 23), recipe('pan.yuv'))).sequence.alignment).toEqual([]);
    expect((await compare(recipe('pan.yuv'), recipe('moving.yuv'))).sequence.alignment).toEqual([]);
  });
});

test('an offset pairs the frames by hand, and excuses only those that it skips', async () => {
  const [late, whole] = [edited('pan', spliced(0, 3)), recipe('pan.yuv')];
  expect((await compare(late, whole, { frameOffset: 3 })).pass).toBe(true);
  const early = await compare(whole, late, { frameOffset: -3 });
  expect([early.pass, early.sequence.frames[2].reference, early.sequence.frames[3].reference]).toEqual([true, null, 0]);
  expect((await compare(late, whole, { frameOffset: 0 })).sequence.alignment).toEqual([]);
  await expect(compare(late, whole, { frameOffset: 24 })).rejects.toThrow(/leaves no frame to compare/);
  const short = await compare(edited('pan', ALL.slice(3, -1)), whole, { frameOffset: 3 });
  expect(short.reasons).toEqual(["The frame count after the offset differs: 20 against the reference's 21."]);
});

test.each(['yuv420p', 'yuv422p10le'])("the figures of %s are ffmpeg's", (format) => {
  edited('moving', ALL, 30);
  for (const name of ['edited', 'moving'])
    ffmpeg(...RAW_INPUT, `${name}.yuv`, '-pix_fmt', format, '-strict', '-1', `${name}.y4m`);
  const psnr = 'ffmpeg -i edited.y4m -i moving.y4m -lavfi psnr=stats_file=psnr.log -f null - 2>&1';
  const means = /PSNR y:(\S+) u:(\S+) v:(\S+)/.exec(execFileSync('sh', ['-c', psnr], { cwd: at(), encoding: 'utf8' }));
  const run = (...more: string[]) => planescope(['compare', 'edited.y4m', 'moving.y4m', ...more], { cwd: at() });
  const { sequence } = run('--per-frame', 'frames.csv', '--json').json;
  for (const [index, { psnr }] of sequence.channels.entries()) expect(psnr.mean).toBeCloseTo(+means[index + 1], 4);

  const [header, ...rows] = readFileSync(at('frames.csv'), 'utf8').trim().split('\n');
  expect(header).toBe('frame,psnr_y,ssim_y,psnr_cb,ssim_cb,psnr_cr,ssim_cr');
  const theirs = [...readFileSync(at('psnr.log'), 'utf8').matchAll(/psnr_y:(\S+)/g)].map(([, value]) => +value);
  expect(rows.map((row) => +row.split(',')[0])).toEqual(ALL);
  for (const [frame, row] of rows.entries()) expect(Math.abs(row.split(',')[1] - theirs[frame])).toBeLessThan(0.006);
  const sorted = sequence.frames.map(({ channels }) => channels.y.psnr).sort((a, b) => a - b);
  const { least, p5, median, mean } = sequence.channels[0].psnr;
  expect([least, p5, median]).toEqual([sorted[0], sorted[1], sorted[12]]);

  expect(run('--min-mean-psnr', '5', '--min-mean-psnr', `y=${mean - 0.01}`).status).toBe(0);
  expect(run('--min-mean-psnr', '5', '--min-psnr', `y=${mean - 0.01}`).status).toBe(1);
  expect(run('--min-mean-psnr', `${mean + 0.01}`).stdout).toMatch(/Y: the mean PSNR is [\d.]+, under the limit/);
  expect(run('--min-mean-ssim', '0.9999').stdout).toMatch(/the mean SSIM is/);
});

test('a limit on the mean lets no NaN pass', async () => {
  const samples = new Float32Array(4 * 64).fill(0.5);
  writeFileSync(at('good.bin'), samples);
  samples[130] = NaN;
  writeFileSync(at('bad.bin'), samples);
  const sides = ['bad.bin', 'good.bin'].map((name) => recipe(name, 'grayf32le:8x8'));
  const { reasons, sequence } = await compare(...sides, { tolerance: { minMeanPsnr: 1 } });
  expect([sequence.firstFailed, sequence.channels[0].psnr.mean]).toEqual([2, null]);
  expect(reasons.join(' ')).toMatch(/NaN or Inf/);
});

test.each([
  ['yuv420p', 'yuv420p', {}],
  ['yuv420p', 'nv12', { tolerance: { maxPixels: 30 } }],
  ['nv12', 'nv12', { channel: 'cb', ssim: true }],
  ['yuv411p', 'yuv411p', { ignore: [{ x: 3, y: 1, width: 20, height: 9 }], tolerance: { maxAbs: 3 } }],
  ['rgba', 'rgba', { ignoreAlpha: true, tolerance: { perceptual: 0.005 } }],
  ['yuv420p', 'yuv420p', { roi: { x: 5, y: 3, width: 40, height: 20 }, tolerance: { minSsim: 0.9999 } }],
  ['gray16le', 'gray16le', { tolerance: { minPsnr: 70 } }],
])('each frame of %s against %s gets the verdict that it would get alone', async (ours, theirs, options) => {
  const random = seeded(7);
  const make = (format: string, name: string) =>
    ffmpeg(
      '-f',
      'lavfi',
      '-i',
      'testsrc2=70x38',
      '-frames:v',
      '5',
      '-vf',
      'scale=69:37',
      '-pix_fmt',
      format,
      '-f',
      'rawvideo',
      name,
    );
  make(ours, 'a.bin');
  make(theirs, 'b.bin');
  const bytes = readFileSync(at('a.bin'));
  for (let count = 0; count < 80; count++) bytes[Math.floor(random() ** 2 * 0.8 * bytes.length)] ^= 1 + (count % 7);
  writeFileSync(at('a.bin'), bytes);
  const sides = (frame?: number) => [
    { source: { path: at('a.bin'), raw: `${ours}:69x37`, frame } },
    { source: { path: at('b.bin'), raw: `${theirs}:69x37`, frame } },
  ];
  const { frames } = (await compare(...sides(), options)).sequence;
  expect(frames).toHaveLength(5);
  for (const [frame, figures] of frames.entries()) {
    const { pass, pixels, channels } = await compare(...sides(frame), options);
    const planes = Object.fromEntries(channels.map(({ name, psnr, mse, ssim }) => [name, { psnr, mse, ssim }]));
    expect([figures.pass, figures.changed, figures.channels]).toEqual([pass, pixels.changed, planes]);
  }
});

test('progress gives every frame once, in order', async () => {
  const reports = [];
  const { sequence } = await compare(edited('pan', ALL), recipe('pan.yuv'), {
    onProgress: (each) => reports.push(each),
  });
  expect(reports.flatMap(({ frames }) => frames)).toEqual(sequence.frames);
  expect(reports.at(-1)).toMatchObject({ done: FRAMES, total: FRAMES });
});

test.each([100, 23 * FRAME_BYTES + FRAME_BYTES - 1])('a file that is cut to %i bytes while in use is damaged', (size) =>
  withEvaluator({ backend: 'cpu' }, async ({ sources, compute }) => {
    const { images, confirm } = await sources.readRun(compute, edited('pan', ALL).source, { count: FRAMES });
    confirm();
    truncateSync(at('edited.yuv'), size);
    expect(await readPlane(compute, images[23].planes[2])).toHaveLength(FRAME_BYTES / 6);
    expect(confirm).toThrow(/edited.yuv is a damaged raw file: it ends before its last pixel/);
  }),
);

test.each(['nv12', 'p010le'])('a clip of many batches converts to %s as in ffmpeg, into a file or a pipe', (to) => {
  const from = to === 'nv12' ? 'yuv420p' : 'yuv420p10le';
  ffmpeg('-f', 'lavfi', '-i', 'testsrc2=66x34', '-frames:v', '200', '-pix_fmt', from, '-strict', '-1', 'long.y4m');
  const theirs = ffmpeg('-i', 'long.y4m', '-pix_fmt', to, '-f', 'rawvideo', '-');
  const convert = (...output: string[]) =>
    planescope(['convert', 'long.y4m', '-o', ...output], { cwd: at(), encoding: 'buffer', maxBuffer: 2 ** 24 });
  convert(`long.${to}.raw`, '--to', to);
  expect(readFileSync(at(`long.${to}.raw`)).equals(theirs)).toBe(true);
  expect(convert('-', '--to', to).stdout.equals(theirs)).toBe(true);
  convert(`copy.${to}.y4m`);
  expect(ffmpeg('-i', `copy.${to}.y4m`, '-pix_fmt', to, '-f', 'rawvideo', '-').equals(theirs)).toBe(true);
});

test('a suite takes an offset, and refuses to approve it', () => {
  edited('pan', spliced(0, 3));
  const check = { actual: 'edited.yuv', baseline: 'pan.yuv', raw: `yuv420p:${WIDTH}x${HEIGHT}` };
  const checks = [3, 2].map((frameOffset) => ({ ...check, name: `by ${frameOffset}`, frameOffset }));
  writeFileSync(at('suite.json'), JSON.stringify({ version: 1, checks }));
  const { json } = planescope(['check', 'suite.json', '--json'], { cwd: at() });
  expect(Object.fromEntries(json.results.map(({ name, status }) => [name, status]))).toEqual({
    'by 3': 'passed',
    'by 2': 'failed',
  });
  const { stdout, stderr } = planescope(['approve', 'suite.json', 'by 2'], { cwd: at() });
  expect(stdout + stderr).toMatch(/has a frame offset/);
  expect(readFileSync(at('pan.yuv'))).toHaveLength(FRAMES * FRAME_BYTES);
});
