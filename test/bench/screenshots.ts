// PNG files to a verdict, against odiff and pixelmatch. All three count every differing pixel.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ODiffServer } from 'odiff-bin';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { compare } from '../../app/index.ts';
import { threadCount } from '../../app/runtime/addon.ts';
import { packagePath } from '../../app/system/package.ts';
import { fail, printTable, skip, times } from './report.ts';
import { type Pair, photoPair, screenshotPair } from './screenshots/pairs.ts';
import { fastest } from './timing.ts';

const PAIRS = 200;
const ROUNDS = 7;
const PHOTO = resolve(process.env.PLANESCOPE_CORPUS ?? '../shared/corpus', 'jpeg/flower.png.im_q85_422.jpg');

/** Each contestant gives a count. They take turns, so that a busy moment hits all alike. */
async function race(name: string, contestants: (() => Promise<number> | number)[], rounds = ROUNDS): Promise<number[]> {
  const best = contestants.map(() => Infinity);
  const counts = new Set<number>();
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of contestants.entries()) {
      best[index] = Math.min(
        best[index],
        await fastest(work, { runs: 1, budgetMs: 0, after: (count) => counts.add(count) }),
      );
    }
  }
  if (counts.size > 1) fail(`${name}: the counts differ: ${[...counts].join(', ')}`);
  return best;
}

function withPixelmatch(actual: string, baseline: string, diffPath?: string): number {
  const [a, b] = [actual, baseline].map((path) => PNG.sync.read(readFileSync(path)));
  const diff = diffPath ? new PNG({ width: a.width, height: a.height }) : undefined;
  const count = pixelmatch(a.data, b.data, diff?.data, a.width, a.height, { threshold: 0, includeAA: true });
  if (diffPath) writeFileSync(diffPath, PNG.sync.write(diff));
  return count;
}

async function racePairs(pairs: Pair[], folder: string, server: ODiffServer): Promise<void> {
  const rows = [];
  for (const { name, baseline, equal, changed } of pairs) {
    // odiff's server has no way to leave the diff image out, but makes none for an equal pair.
    const diffPath = join(folder, 'diff.png');
    const cases = [
      ['equal', equal],
      ['changed, with a diff image', changed, diffPath],
    ];
    for (const [label, actual, diff] of cases) {
      const title = `${name}, ${label}`;
      const planescope = async (): Promise<number> =>
        (await compare(actual, baseline, { backend: 'cpu', diff })).pixels.changed;
      const odiff = async (): Promise<number> =>
        (await server.compare(baseline, actual, diffPath, { threshold: 0 })).diffCount ?? 0;
      const [ours, theirs] = await race(title, [planescope, odiff]);
      const [, slow] = await race(title, [planescope, () => withPixelmatch(actual, baseline, diff)], 2);
      rows.push([title, ours, theirs, slow, times(Math.min(theirs, slow), ours)]);
    }
  }
  printTable(
    'PNG files to a verdict, in a running process',
    ['Pair', 'Planescope ms', 'odiff server ms', 'pixelmatch ms', 'Speed-up'],
    rows,
  );
}

async function raceFolders({ baseline, changed }: Pair, folder: string): Promise<void> {
  const [actuals, baselines, diffs] = ['actual', 'baseline', 'diffs'].map((name) => join(folder, name));
  for (const each of [actuals, baselines, diffs]) mkdirSync(each);
  const node = (...args: string[]): string =>
    spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout;
  const rows = [];
  for (const failing of [20, 100, 200]) {
    for (let index = 0; index < PAIRS; index++) {
      copyFileSync(baseline, join(baselines, `${index}.png`));
      copyFileSync(index % (PAIRS / failing) ? baseline : changed, join(actuals, `${index}.png`));
    }
    const title = `${failing} changed, ${PAIRS - failing} byte-equal`;
    const planescope = (): number =>
      JSON.parse(node(packagePath('dist/cli.cjs'), 'check', actuals, baselines, '--diff', diffs, '--json')).failed
        .length;
    const odiff = (): number =>
      Number(
        node(packagePath('test/bench/screenshots/odiff-folders.js'), actuals, baselines, diffs, String(threadCount)),
      );
    const [ours, theirs] = await race(title, [planescope, odiff], 3);
    rows.push([title, ours, theirs, times(theirs, ours)]);
  }
  printTable(
    `${PAIRS} pairs of 1080p screenshots, whole process, with diff images`,
    ['Pairs', 'Planescope ms', `${threadCount} odiff servers ms`, 'Speed-up'],
    rows,
  );
}

/** `only` picks among `1080p`, `4K screenshot`, `4K photo` and `folders`. */
export async function benchScreenshots(only = /./): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'planescope-bench-'));
  const server = new ODiffServer();
  try {
    const small = await screenshotPair(folder, '1080p screenshot', 1);
    const pairs = only.test(small.name) ? [small] : [];
    if (only.test('4K screenshot')) pairs.push(await screenshotPair(folder, '4K screenshot', 2));
    if (!existsSync(PHOTO)) skip('4K photo', `there is no ${PHOTO}`);
    else if (only.test('4K photo')) pairs.push(await photoPair(folder, '4K photo', PHOTO));
    if (pairs.length > 0) await racePairs(pairs, folder, server);
    if (only.test('folders')) await raceFolders(small, folder);
  } finally {
    server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
