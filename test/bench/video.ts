// Whole commands on clips, beside ffmpeg. Each time includes the program's start.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, fdatasyncSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fail, printTable, times } from './report.ts';
import { fastest } from './timing.ts';

/** Each clip has about 600 MB at 8 bits, and half the frames at 10. */
const SIZES = { '360p': [640, 360, 1800], '1080p': [1920, 1080, 192], '4K': [3840, 2160, 48] } as const;
const DISTINCT_FRAMES = 6;
const CLI = resolve('dist/cli.cjs');

function benchIn(cwd: string, name: string, [width, height, length]: readonly number[], depth: number) {
  const ffmpeg = (line: string): Buffer => execFileSync('ffmpeg', `-v error -y ${line}`.split(' '), { cwd });
  const planescope = (line: string): void => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, ...line.split(' ')], { cwd, encoding: 'utf8' });
    if (status !== 0) fail(`planescope ${line} ended with status ${status}. ${stderr}`);
  };
  const [size, format] = [`${width}x${height}`, depth === 8 ? 'yuv420p' : 'yuv420p10le'];
  const frames = depth === 8 ? length : length / 2;
  /** A few frames, over and over, after any header line. */
  const lengthen = (file: string, count: number, hasHeader = false): void => {
    const bytes = readFileSync(join(cwd, file));
    const body = bytes.subarray(hasHeader ? bytes.indexOf('\n') + 1 : 0);
    for (let done = DISTINCT_FRAMES; done < count; done += DISTINCT_FRAMES)
      writeFileSync(join(cwd, file), body, { flag: 'a' });
    flush(file);
  };
  const flush = (file: string): void => {
    const descriptor = openSync(join(cwd, file), 'r');
    fdatasyncSync(descriptor);
    closeSync(descriptor);
  };
  const time = (work: () => unknown, runs: number): Promise<number> =>
    fastest(work, { runs, budgetMs: 0, after: () => rmSync(join(cwd, 'out.raw'), { force: true }) });

  return async (only: RegExp | undefined, rows: (string | number)[][]): Promise<void> => {
    const add = async (work: string, count: number, prepare: () => void, ours: string, theirs: () => unknown) => {
      const label = `${work}, ${name}, ${depth} bits`;
      if (only && !only.test(label)) return;
      prepare();
      // The first reading of a new file is slower for whoever does it, and the other work is too long to repeat.
      const runs = work === 'Compare Y4M' ? 3 : 1;
      const [peer, own] = [await time(theirs, runs), await time(() => planescope(ours), runs)];
      rows.push([label, count, own, peer, times(peer, own)]);
    };
    const scene = `-f lavfi -i testsrc2=${size} -frames:v ${DISTINCT_FRAMES}`;
    let isMade = false;
    const clips = (): void => {
      if (isMade) return;
      ffmpeg(`${scene} -pix_fmt ${format} -strict -1 source.y4m`);
      ffmpeg('-i source.y4m -c:v libx264 -preset veryfast -crf 20 short.mp4');
      ffmpeg('-i short.mp4 -strict -1 decoded.y4m');
      for (const file of ['source.y4m', 'decoded.y4m']) lengthen(file, frames, true);
      isMade = true;
    };
    const psnr = (inputs: string) => () => ffmpeg(`${inputs} -lavfi psnr -f null -`);
    const limit = '--min-mean-psnr 20';
    await add(
      'Compare Y4M',
      frames,
      clips,
      `compare decoded.y4m source.y4m ${limit}`,
      psnr('-i decoded.y4m -i source.y4m'),
    );
    const inMp4 = (): void => {
      clips();
      ffmpeg(`-stream_loop ${frames / DISTINCT_FRAMES - 1} -i short.mp4 -c copy encode.mp4`);
    };
    await add('Compare H.264, against decoding alone', frames, inMp4, `compare encode.mp4 source.y4m ${limit}`, () =>
      ffmpeg('-i encode.mp4 -f null -'),
    );
    // Planescope flushes what it writes before it replaces a file, so ffmpeg's output is flushed too.
    const to = depth === 8 ? 'nv12' : 'p010le';
    await add(`Convert to ${to}`, frames, clips, `convert source.y4m -o out.raw --to ${to}`, () => {
      ffmpeg(`-i source.y4m -pix_fmt ${to} -f rawvideo out.raw`);
      flush('out.raw');
    });
    if (depth === 8) return;
    for (const [packed, output, input] of [
      ['v210', '-pix_fmt yuv422p10le -c:v v210', '-f v210'],
      ['p010le', '-vf format=yuv420p10le -pix_fmt p010le', '-f rawvideo -pix_fmt p010le'],
    ]) {
      const make = (): void => {
        ffmpeg(`${scene} ${output} -f rawvideo packed.raw`);
        lengthen('packed.raw', frames);
      };
      const both = `${input} -s ${size} -i packed.raw`;
      const ours = `compare packed.raw packed.raw --raw ${packed}:${size}`;
      await add(`Unpack ${packed} twice, and compare`, frames, make, ours, psnr(`${both} ${both}`));
    }
  };
}

export async function video(only?: RegExp): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, size] of Object.entries(SIZES))
    for (const depth of [8, 10]) {
      const folder = mkdtempSync(join(tmpdir(), 'planescope-bench-'));
      await benchIn(folder, name, size, depth)(only, rows).finally(() => rmSync(folder, { recursive: true }));
    }
  const sorted = rows.toSorted(([a], [b]) => String(a).split(',')[0].localeCompare(String(b).split(',')[0]));
  printTable('Milliseconds for a whole clip', ['Work', 'Frames', 'Planescope', 'ffmpeg', 'Speed'], sorted);
}
