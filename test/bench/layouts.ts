// How often layout finding is right, on photographs that played no part in setting its costs.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { guessLayouts } from '../../app/formats/raw/find.ts';
import { COMMON_FORMATS, makeDump } from '../formats/dumps.ts';
import { hasFfmpeg } from '../formats/support.ts';
import { corpus, hasCorpus } from '../support/files.ts';
import { printTable, skip } from './report.ts';

const PHOTOS = Object.entries({
  'jpeg/flower.png.im_q85_422.jpg': 2268,
  'jpeg/bicycles_restarts.jpg': 1024,
  'jpeg/testorig.jpg': 227,
  'jpeg-exif/Landscape_1.jpg': 600,
  'yuv/kodim03_yuv420_8bpc.y4m': 768,
  'yuv/yuv422p8_input_frame0.y4m': 640,
  'yuv/derived/cosmos_161x121_444p10.y4m': 161,
  'pnm/hopper.ppm': 128,
  'tiff/rgb-3c-16b.tiff': 157,
}).map(([name, width]) => ({ path: corpus(name), width }));
const DUMPS_EACH = 2;

export async function benchLayouts(only?: RegExp): Promise<void> {
  if (!hasCorpus || !hasFfmpeg) return skip('layout finding', 'it needs the corpus and ffmpeg');
  const folder = mkdtempSync(join(tmpdir(), 'planescope-layouts-'));
  const ranks = new Map<string, number[]>();
  let seed = 1000;
  try {
    for (const format of COMMON_FORMATS.filter((name) => only?.test(name) ?? true)) {
      ranks.set(format, []);
      for (const photo of Array(DUMPS_EACH).fill(PHOTOS).flat()) {
        const { raw, bytes } = makeDump(photo, format, seed++);
        writeFileSync(join(folder, 'dump.bin'), bytes);
        const { candidates } = await guessLayouts(join(folder, 'dump.bin'));
        ranks.get(format).push(candidates.findIndex((candidate) => candidate.raw === raw));
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const within = (found: number[], top: number) =>
    `${((100 * found.filter((rank) => rank >= 0 && rank < top).length) / found.length).toFixed(1)}%`;
  const rows = [...ranks, ['all', [...ranks.values()].flat()] as const].map(([name, found]) => [
    name,
    String(found.length),
    within(found, 1),
    within(found, 3),
  ]);
  printTable('The exact layout of a nameless dump', ['Format', 'Dumps', 'First', 'In the top three'], rows);
}
