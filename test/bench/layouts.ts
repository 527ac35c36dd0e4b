// How often layout finding is right, on each kind of dump.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { guessLayouts } from '../../app/formats/raw/find.ts';
import { COMMON_FORMATS, KINDS, makeDump, makeSensorDump, readingOf, SENSOR_FORMATS } from '../formats/dumps.ts';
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
const DUMPS_EACH = 4;

export async function benchLayouts(only?: RegExp): Promise<void> {
  if (!hasCorpus || !hasFfmpeg) return skip('layout finding', 'it needs the corpus and ffmpeg');
  const folder = mkdtempSync(join(tmpdir(), 'planescope-layouts-'));
  const ranks = new Map<string, number[]>();
  let seed = 1000;
  try {
    for (const [kind, label] of Object.entries({ ...KINDS, sensor: 'Sensor dumps' }).filter(
      ([name]) => only?.test(name) ?? true,
    )) {
      ranks.set(label, []);
      for (const format of Array(DUMPS_EACH)
        .fill(kind === 'sensor' ? SENSOR_FORMATS : COMMON_FORMATS)
        .flat()) {
        const { raw, bytes } = (kind === 'sensor' ? makeSensorDump : makeDump)(
          PHOTOS[seed % PHOTOS.length],
          format,
          seed++,
          kind as keyof typeof KINDS,
        );
        writeFileSync(join(folder, 'dump.bin'), bytes);
        const { candidates } = await guessLayouts(join(folder, 'dump.bin'));
        const readings = candidates.map((candidate) => readingOf(candidate.raw, bytes.length));
        ranks.get(label).push(readings.indexOf(readingOf(raw, bytes.length)));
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
  printTable('The true picture of a nameless dump', ['Kind', 'Dumps', 'First', 'In the top three'], rows);
}
