// How often the right cause comes first, and how often a content change is given one. Needs ffmpeg and the corpus.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { explain } from '../../app/explain/index.ts';
import { release } from '../../app/index.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { CHANGES, change } from '../explain/changes.ts';
import { MISTAKES, plant } from '../explain/mistakes.ts';
import { layer, oneOf, type Picture, type Random, sampleAt, whole } from '../explain/pictures.ts';
import { seeded } from '../support/images.ts';
import { timeExplanations } from './explanation-speed.ts';
import { fail, printTable } from './report.ts';

/** Thresholds may be changed while looking at `tuning`, and never while looking at `held-out`. */
const SETS = {
  tuning: {
    photos: [
      'jpeg/bicycles_restarts.jpg',
      'jpeg-exif/Landscape_1.jpg',
      'jpeg/testorig.jpg',
      'jpeg/monkey12.jpg',
      'yuv/derived/cosmos_161x121_444p10.y4m',
    ],
    screenshots: ['pixelmatch/1a.png', 'pixelmatch/2a.png'],
  },
  'held-out': {
    photos: [
      'jpeg/flower.png.im_q85_422.jpg',
      'jpeg/sideways_bench.jpg',
      'pnm/hopper.ppm',
      'tiff/rgb-3c-16b.tiff',
      'yuv/kodim03_yuv420_8bpc.y4m',
      'yuv/yuv422p8_input_frame0.y4m',
    ],
    screenshots: ['pixelmatch/3a.png', 'pixelmatch/4a.png', 'pixelmatch/7a.png'],
  },
};
const set = process.env.PLANESCOPE_PHOTOS ?? 'held-out';
/** Misses are listed only where they may be learnt from. */
const verbose = set === 'tuning';
const ROUNDS = 9;
const NOISE = 1;
const LARGEST_CROP = 480;

function ffmpeg(args: string[], input?: Uint8Array) {
  return execFileSync('ffmpeg', ['-v', 'error', ...args, '-'], { input, maxBuffer: 2 ** 28 });
}

function decoded(args: string[], input?: Uint8Array): Picture {
  const exactly = ['-sws_flags', 'accurate_rnd+full_chroma_int+bicubic'];
  const ppm = ffmpeg(
    [...args, ...exactly, '-frames:v', '1', '-pix_fmt', 'rgb24', '-c:v', 'ppm', '-f', 'image2pipe'],
    input,
  );
  const [header, width, height] = /^P6\s(\d+)\s(\d+)\s255\s/.exec(ppm.toString('latin1', 0, 32));
  return [0, 1, 2].map((c) => layer(+width, +height, (x, y) => ppm[header.length + 3 * (y * +width + x) + c]));
}

const read = (name: string) => decoded(['-i', resolve(process.env.PLANESCOPE_CORPUS ?? '../shared/corpus', name)]);

function recompressed(random: Random, rgb: Picture): Picture[] {
  const { width, height } = rgb[0];
  const bytes = Uint8Array.from({ length: 3 * width * height }, (_, i) => rgb[i % 3].data[Math.floor(i / 3)]);
  const raw = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-i', '-'];
  const how = ['-q:v', String(whole(random, 2, 20)), '-pix_fmt', oneOf(random, ['yuvj420p', 'yuvj444p'])];
  return [decoded(['-f', 'mjpeg', '-i', '-'], ffmpeg([...raw, ...how, '-f', 'mjpeg'], bytes)), rgb];
}

function cropOf(random: Random, picture: Picture): Picture {
  const [[width, left], [height, top]] = [picture[0].width, picture[0].height].map((size) => {
    const most = Math.min(size, LARGEST_CROP);
    const length = whole(random, Math.ceil(most * 0.6), most);
    return [length, whole(random, 0, size - length)];
  });
  return picture.map((from) => layer(width, height, (x, y) => sampleAt(from, left + x, top + y)));
}

async function firstExplanation({ actual, reference }) {
  const [first] = await withCompute('cpu', (compute) => explain(compute, actual, reference));
  release(actual);
  release(reference);
  return first;
}

/** Counts cases by row and column. */
function tally() {
  const cells: Record<string, Record<string, [number, number]>> = {};
  return {
    add(row: string, column: string, hit: boolean) {
      for (const name of [row, 'all']) {
        cells[name] ??= {};
        const [hits, cases] = cells[name][column] ?? [0, 0];
        cells[name][column] = [hits + Number(hit), cases + 1];
      }
    },
    share: (column: string) => (cells.all?.[column] ? cells.all[column][0] / cells.all[column][1] : Number.NaN),
    print(title: string) {
      const { all, ...rows } = cells;
      if (!all) return;
      const columns = Object.keys(all);
      const lines = Object.entries({ ...rows, all }).map(([name, row]) => [
        name,
        ...columns.map((column) => row[column]?.join('/')),
      ]);
      printTable(title, ['', ...columns], lines);
    },
  };
}

/** Prints its tables. Fails if a target is missed: 95% right on photos, and at most 2% false. */
export async function benchExplanations(only = /./): Promise<void> {
  const pictures = Object.entries(SETS[set]).flatMap(([kind, names]) =>
    names.map((name) => ({ kind, name, rgb: read(name) })),
  );
  const [right, wrong, shifts] = [tally(), tally(), tally()];
  const changes = { ...CHANGES, 'JPEG recompression': recompressed };
  for (const [index, { kind, name, rgb }] of pictures.entries()) {
    const randomFor = (row: number, round: number) => seeded(1 + (index * 100 + row) * 1000 + round);
    for (const [row, cause] of Object.keys(MISTAKES).entries()) {
      for (let round = 0; round < ROUNDS && only.test(cause); round++) {
        const random = randomFor(row, round);
        const planted = plant(cause, random, cropOf(random, rgb), round % 3 === 2 ? NOISE : 0);
        const found = await firstExplanation(planted);
        const column = planted.noisy ? `${kind} with noise` : kind;
        right.add(cause, column, found?.cause === cause);
        const { x, y } = found?.parameters ?? {};
        const off =
          planted.shift &&
          found?.cause === cause &&
          Math.max(Math.abs(x - planted.shift[0]), Math.abs(y - planted.shift[1]));
        if (typeof off === 'number') shifts.add('shift', column, off <= 0.05 + 1e-9);
        if (verbose && (found?.cause !== cause || off > 0.05))
          console.log(cause, name, round, column, planted.variant, '->', found?.summary);
      }
    }
    for (const [row, [label, make]] of Object.entries(changes).entries()) {
      for (let round = 0; round < ROUNDS && only.test(label); round++) {
        const random = randomFor(50 + row, round);
        const other = oneOf(
          random,
          pictures.filter((each) => each.rgb !== rgb),
        ).rgb;
        const changed = change(make, random, cropOf(random, rgb), cropOf(random, other));
        const found = await firstExplanation(changed);
        wrong.add(label, kind, found !== undefined);
        if (verbose && found) console.log(label, name, round, changed.variant, '->', found.summary);
      }
    }
  }
  right.print(`Right cause first (${set})`);
  shifts.print('Shifts fitted to 0.05 px');
  wrong.print('Content changes given a cause');
  if (only.test('speed')) await timeExplanations(pictures[0].rgb);
  if (right.share('photos') < 0.95 || wrong.share('photos') > 0.02 || wrong.share('screenshots') > 0.02)
    fail('explanations: a target is missed');
}
