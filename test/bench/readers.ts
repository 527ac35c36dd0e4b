// Each reader beside OpenCV and ffmpeg, on one 1920x1080 picture. It needs ffmpeg; Python with OpenCV adds a peer and two files.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ImageFile } from '../../app/formats/index.ts';
import { threadCount } from '../../app/runtime/addon.ts';
import { withCompute } from '../../app/runtime/compute.ts';
import { packagePath } from '../../app/system/package.ts';
import { printTable, skip, times } from './report.ts';
import { fastest } from './timing.ts';

const [WIDTH, HEIGHT, RUNS] = [1920, 1080, 5];
const PYTHON = process.env.PLANESCOPE_PYTHON ?? 'python3';

const run = (program: string, ...args: string[]) =>
  spawnSync(program, args, { encoding: 'latin1', maxBuffer: 1 << 30 });
const python = (script: string, ...args: string[]) =>
  run(PYTHON, '-Bc', `import sys, cv2, numpy as np\n${script}`, ...args);

type Maker = (source: string, path: string) => unknown;
const byFfmpeg =
  (options = ''): Maker =>
  (source, path) =>
    run('ffmpeg', '-i', source, ...options.split(' ').filter(Boolean), path);

/** Random blocks take every mode, which is the slowest case for any decoder. */
const randomBlocks =
  (code: string, dxgi = 0, bytes = 16): Maker =>
  (_, path) => {
    const header = Buffer.alloc(dxgi ? 148 : 128);
    header.write('DDS |');
    header.write(code, 84);
    const words = { 8: 0x1007, 12: HEIGHT, 16: WIDTH, 76: 32, 80: 4, ...(dxgi && { 128: dxgi, 132: 3, 140: 1 }) };
    for (const [at, value] of Object.entries(words)) header.writeUInt32LE(value, Number(at));
    writeFileSync(path, Buffer.concat([header, randomBytes((WIDTH * HEIGHT * bytes) / 16)]));
  };

const DNG = `sys.path.append(sys.argv[3]); from by_hand import dng, lossless_jpeg
tile = lossless_jpeg(cv2.imread(sys.argv[1])[:120, :240, 1].astype('u2') * 16, 2, 1, 12)
open(sys.argv[2], 'wb').write(dng(${WIDTH}, ${HEIGHT}, 12, [tile] * 72, (240, 120)))`;

const FILES: Record<string, Maker> = {
  'rgb.png': byFfmpeg(),
  '420.jpg': byFfmpeg('-q:v 3 -pix_fmt yuvj420p'),
  'lzw.tiff': byFfmpeg('-compression_algo lzw'),
  'zip.exr': byFfmpeg('-compression zip16 -format half'),
  'lossy.webp': byFfmpeg('-compression_level 0'),
  'rgb.bmp': byFfmpeg(),
  'rgb.ppm': byFfmpeg(),
  'rgb.pfm': byFfmpeg(),
  '420.y4m': byFfmpeg('-pix_fmt yuv420p'),
  'rgb.pam': byFfmpeg(),
  'runs.tga': byFfmpeg(),
  '10-bit.dpx': byFfmpeg('-pix_fmt gbrp10le'),
  'rgb.qoi': byFfmpeg(),
  'palette.gif': byFfmpeg(),
  'runs.hdr': (source, path) =>
    python("cv2.imwrite(sys.argv[2], cv2.imread(sys.argv[1]).astype('f4') / 99)", source, path),
  'bc1.dds': randomBlocks('DXT1', 0, 8),
  'bc3.dds': randomBlocks('DXT5'),
  'bc6h.dds': randomBlocks('DX10', 95),
  'bc7.dds': randomBlocks('DX10', 98),
  'lossless-jpeg.dng': (source, path) => python(DNG, source, path, packagePath('test/fixtures/formats')),
  'lossy.jxl': byFfmpeg('-effort 3'),
  '420.avif': byFfmpeg('-pix_fmt yuv420p -usage realtime -cpu-used 8 -crf 20'),
  '420.heic': (source, path) => run('heif-enc', '-p', 'preset=ultrafast', source, '-o', path),
};

/** From opening the file until its planes are in memory. */
async function ours(path: string): Promise<void> {
  const file = await ImageFile.open({ path });
  await withCompute('cpu', (compute) => file.read(compute, [{ frame: 0 }])).finally(() => file.close());
}

function byOpenCv(path: string): number | undefined {
  const script = `import timeit; cv2.setNumThreads(${threadCount})
read = lambda: cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED)
if read().shape[1] == ${WIDTH}: print(1000 * min(timeit.repeat(read, number=1, repeat=${RUNS})))`;
  return Number(python(script, path).stdout) || undefined;
}

/** Its own clock leaves out its start, and reading the file. The whole command is what a user waits for. */
function timeFfmpeg(path: string): { decoding?: number; command?: number } {
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    const { status, stderr } = run('ffmpeg', '-benchmark', '-i', path, '-f', 'null', '-');
    const seconds = /frame= +1 /.test(stderr) && status === 0 ? /rtime=([\d.]+)/.exec(stderr)?.[1] : undefined;
    return [1000 * Number(seconds), performance.now() - start];
  });
  const [decoding, command] = [0, 1].map((column) => Math.min(...runs.map((each) => each[column])));
  return Number.isNaN(decoding) ? {} : { decoding, command };
}

export async function readers(only?: RegExp): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'planescope-readers-'));
  process.env.OPENCV_IO_ENABLE_OPENEXR = '1';
  try {
    const source = join(folder, 'source.png');
    const picture = `testsrc2=${WIDTH}x${HEIGHT},format=gbrp,gblur=sigma=2,noise=alls=6,format=rgb24`;
    if (run('ffmpeg', '-f', 'lavfi', '-i', picture, '-frames:v', '1', source).status !== 0)
      return skip('readers', 'no ffmpeg');
    const rows = [];
    for (const [name, make] of Object.entries(FILES).filter(([name]) => only?.test(name) ?? true)) {
      const path = join(folder, name);
      make(source, path);
      if (!existsSync(path) || statSync(path).size === 0) {
        skip(name, 'no program here writes it');
        continue;
      }
      const ms = await fastest(() => ours(path), { runs: RUNS });
      const [openCv, { decoding, command }] = [byOpenCv(path), timeFfmpeg(path)];
      rows.push([name, ms, openCv, decoding, command, times(openCv, ms), times(decoding, ms), times(command, ms)]);
    }
    const peers = ['OpenCV', 'ffmpeg, decoding', 'ffmpeg, command'];
    printTable(
      'Reading one picture, in milliseconds',
      ['File', 'Planescope', ...peers, ...peers.map((peer) => `Against ${peer}`)],
      rows,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
