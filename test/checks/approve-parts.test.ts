// Approving changes only what a check looked at, and deletes nothing where nothing was found.
import { readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { approve, check } from '../../app/index.ts';
import { planescope } from '../support/cli.ts';
import { nudge, pagePng, pageSamples, trees } from './support.ts';

const tree = trees();
const suite = (...checks: object[]) => ({ version: 1, checks });
const [old, fresh] = [pagePng(), pagePng(nudge(5, 5))];

describe('pruning where nothing was found', () => {
  test('an empty folder is status 2, unless the check is named', async () => {
    const at = tree({ 'out/notes.txt': '', 'base/a.png': old, 'base/b.png': old });
    const run = (...args: string[]) => planescope(['approve', 'out', 'base', ...args], { cwd: at() });
    expect([run('--prune').status, run().status]).toEqual([2, 2]);
    await expect(approve({ actual: at('out'), baseline: at('base') }, { prune: true })).rejects.toMatchObject({
      code: 'nothing-found',
    });
    expect(readdirSync(at('base'))).toEqual(['a.png', 'b.png']);
    expect([run('b.png', '--prune').status, readdirSync(at('base'))]).toEqual([0, ['a.png']]);
  });

  const files = { 'out/a.png': fresh, 'base/a.png': old, 'base/gone.png': old, 'golden/b.png': old };

  test.each(['otu/*.png', 'otu', 'out/b*.png'])("a suite's entry for %s stops it all", async (actual) => {
    const entries = [
      { name: 'sound', actual: 'out', baseline: 'base' },
      { actual, baseline: 'golden' },
    ];
    const at = tree({ ...files, 's.json': suite(...entries) });
    await expect(approve(at('s.json'), { prune: true })).rejects.toThrow(/No actual image was found/);
    expect([readdirSync(at('base')).length, readdirSync(at('golden')).length]).toEqual([2, 1]);
    expect((await approve(at('s.json'))).approved).toEqual(['sound/a.png']);
  });

  test("a suite's entry for one mistyped file is refused", async () => {
    const at = tree({ ...files, 's.json': suite({ actual: 'out/b.pgn', baseline: 'golden/b.png' }) });
    expect(await approve(at('s.json'), { prune: true })).toMatchObject({
      deleted: [],
      refused: [{ name: 'out/b.pgn' }],
    });
    expect(readFileSync(at('golden/b.png'))).toEqual(old);
  });
});

describe('a check of one frame', () => {
  const samples = (luma: number) => Buffer.from([...Array(8).fill(luma), 90, 91, 160, 161]);
  const raw = (...frames: number[]) => Buffer.concat(frames.map(samples));
  const y4m = (...frames: number[]) =>
    Buffer.concat([
      Buffer.from('YUV4MPEG2 W4 H2 F30000:1001 C420jpeg XMINE=1\n'),
      ...frames.flatMap((luma) => [Buffer.from('FRAME\n'), samples(luma)]),
    ]);
  const ofFrame = (path: string, frame: number, steps: object[] = []) => ({ source: { path, frame }, steps });
  const frames = (extension: string, ...list: number[]) =>
    list.map((frame) => ({
      name: String(frame),
      raw: extension === 'i420' ? 'i420:4x2' : undefined,
      actual: ofFrame(`a_4x2.${extension}`, frame),
      baseline: ofFrame(`b_4x2.${extension}`, frame),
    }));

  describe.each([
    ['y4m', y4m],
    ['i420', raw],
  ])('of a .%s file', (extension, clip) => {
    const [actual, baseline] = [`a_4x2.${extension}`, `b_4x2.${extension}`];

    test.each([0, 1, 2])('replaces frame %i, and no other byte', async (frame) => {
      const before = Buffer.concat([clip(20, 21, 22), Buffer.from('FRA')]);
      const at = tree({
        [actual]: clip(50, 51, 52),
        [baseline]: before,
        's.json': suite(...frames(extension, 0, 1, 2)),
      });
      expect((await approve(at('s.json'), { names: [String(frame)] })).refused).toEqual([]);
      const lumas = [20, 21, 22].with(frame, 50 + frame);
      expect(readFileSync(at(baseline))).toEqual(Buffer.concat([clip(...lumas), Buffer.from('FRA')]));
      expect((await check(at('s.json'))).passed).toEqual([String(frame)]);
    });

    test('starts and extends a baseline, but leaves no gap', async () => {
      const at = tree({ [actual]: clip(50, 51, 52, 53), 's.json': suite(...frames(extension, 0, 1, 3)) });
      expect(await approve(at('s.json'))).toMatchObject({
        approved: ['0', '1'],
        refused: [{ name: '3', reason: expect.stringMatching(/has no frame 2/) }],
      });
      expect(await check(at('s.json'))).toMatchObject({ passed: ['0', '1'], failed: ['3'] });
    });
  });

  test('takes another frame, layout or the result of steps', async () => {
    const entry = {
      actual: ofFrame('a_4x2.i420', 1, [{ op: 'flip', axis: 'horizontal' }]),
      baseline: ofFrame('b.y4m', 0),
    };
    const at = tree({ 'a_4x2.i420': raw(50, 51), 'b.y4m': y4m(20, 21), 's.json': suite(entry) });
    expect((await approve(at('s.json'))).refused).toEqual([]);
    const expected = y4m(51, 21);
    expected.set([91, 90, 161, 160], expected.length - 22);
    expect(readFileSync(at('b.y4m'))).toEqual(expected);
  });

  test('is refused where the frame does not fit', async () => {
    const wider = Buffer.concat([Buffer.from('YUV4MPEG2 W8 H2 C420jpeg\nFRAME\n'), Buffer.alloc(24, 9)]);
    const at = tree({ 'a_4x2.y4m': wider, 'b_4x2.y4m': y4m(20, 21), 's.json': suite(...frames('y4m', 0)) });
    expect((await approve(at('s.json'))).refused).toHaveLength(1);
    expect(readFileSync(at('b_4x2.y4m'))).toEqual(y4m(20, 21));
  });

  test('is refused where the format cannot replace a frame', async () => {
    const [white, black] = ['white', 'black'].map((name) => readFileSync(`test/fixtures/checks/pages-${name}.tif`));
    const at = tree({ 'out/a.tif': white, 'base/a.tif': black });
    const { status, stderr } = planescope(['approve', 'out', 'base', '--frame', '1'], { cwd: at() });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/Only in a raw or Y4M file/)]);
    expect(readFileSync(at('base/a.tif'))).toEqual(black);
  });
});

describe('a check of part of a picture', () => {
  const edits = [nudge(5, 5), nudge(40, 30, -1, 2)];
  const both = pagePng((...args) => edits.map((edit) => edit(...args)));
  const corner = { x: 0, y: 0, width: 10, height: 10 };
  const pair = { actual: 'a.png', baseline: 'b.png' };
  const withWhole = (part: object, actual = both) =>
    tree({
      'a.png': actual,
      'b.png': old,
      's.json': suite({ ...pair, name: 'part', ...part }, { ...pair, name: 'whole' }),
    });

  test.each([{ roi: corner }, { channel: 'r' }])('%j keeps the old samples elsewhere', async (part) => {
    const at = withWhole(part);
    expect((await approve(at('s.json'), { names: ['part'] })).refused).toEqual([]);
    expect(PNG.sync.read(readFileSync(at('b.png'))).data).toEqual(Buffer.from(pageSamples(edits[0])));
  });

  test('copies the file where nothing else differs', async () => {
    const at = withWhole({ roi: corner }, fresh);
    await approve(at('s.json'), { names: ['part'] });
    expect(readFileSync(at('b.png'))).toEqual(fresh);
  });

  const cropped = (path: string) => ({ source: { path }, steps: [{ op: 'crop', rect: corner }] });
  test.each([
    { ignore: [{ x: 32, y: 0, width: 32, height: 48 }] },
    { actual: cropped('a.png'), baseline: cropped('b.png') },
  ])('case %# does not make another check pass unseen', async (part) => {
    const at = withWhole(part);
    const { refused } = await approve(at('s.json'), { names: ['part'] });
    expect([refused[0].reason, readFileSync(at('b.png'))]).toEqual([expect.stringMatching(/whole, .* unseen/), old]);
    expect((await approve(at('s.json'))).approved).toEqual(['part', 'whole']);
  });

  test('a shared baseline is taken from a check that passes only by name', async () => {
    const at = tree({
      'a.png': fresh,
      'b.png': old,
      'c.png': old,
      's.json': suite(pair, { ...pair, actual: 'c.png' }),
    });
    expect((await approve(at('s.json'))).refused[0].reason).toMatch(/baseline of c.png, which would then fail/);
    expect((await approve(at('s.json'), { names: ['a.png'] })).approved).toEqual(['a.png']);
  });
});
