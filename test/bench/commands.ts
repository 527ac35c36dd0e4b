// What users wait for: whole commands, with start-up, files and page faults, and the memory that they take.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createImage, open, release, resize, save } from '../../app/index.ts';
import type { Size } from '../../app/model/geometry.ts';
import { packagePath } from '../../app/system/package.ts';
import { CLI } from '../support/cli.ts';
import { SIZES } from './cpu/pictures.ts';
import { printTable } from './report.ts';
import { fastest } from './timing.ts';

const TEN_4K = { width: 12144, height: 6830 };
// Not maxRSS, which starts at the size of the process that forked.
const REPORT_PEAK = `data:text/javascript,import{readFileSync as read}from"fs";
process.on("exit",()=>console.error(read("/proc/self/status","utf8").match(/VmHWM:\\s*(\\d+)/)[1]))`;

/** With the bytes of the images that each reads and writes, per pixel of its 8-bit RGB input. */
const COMMANDS: [command: string, bytesPerPixel: number][] = [
  ['info a.EXT', 3],
  ['planes a.EXT -o planes --as EXT', 3 + 1.5],
  ['resize a.EXT -o out.EXT --factor 0.73', 3 + 3 * 0.73 ** 2],
  ['sdf a.EXT -o out.npy', 3 + 4],
  ['compare a.EXT b.EXT', 3 + 3],
];

function node(folder: string, args: string[]): { stdout: string; stderr: string } {
  const result = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  // 1 only says that images differ.
  if (result.status !== 0 && result.status !== 1) throw new Error(`${args.join(' ')}: ${result.stderr}`);
  return result;
}

async function writeInputs(folder: string, size: Size, extension: string): Promise<void> {
  for (const [name, sample] of Object.entries({ a: 'sunset', b: 'sunset-twin' })) {
    const picture = await open(packagePath(`assets/samples/${sample}.png`));
    const image = await resize(picture, { size, backend: 'cpu' });
    await save(image, join(folder, `${name}.${extension}`));
    [picture, image].forEach(release);
  }
}

interface Measured {
  name: string;
  ms: number;
  /** Of the run that took `ms`. */
  timings: { readMs: number; computeMs: number; writeMs: number };
  peakMb: number;
  imagesMb: number;
}

async function measure(folder: string, size: Size, extension: string, runs: number): Promise<Measured[]> {
  await writeInputs(folder, size, extension);
  return COMMANDS.map(([command, bytesPerPixel]) => {
    const args = [CLI, ...command.replaceAll('EXT', extension).split(' '), '--json'];
    const peakMb =
      Number(
        node(folder, ['--import', REPORT_PEAK, ...args])
          .stderr.trim()
          .split('\n')
          .at(-1),
      ) / 1024;
    const [best] = Array.from({ length: runs }, () => {
      const start = performance.now();
      const { stdout } = node(folder, args);
      return { ms: performance.now() - start, timings: JSON.parse(stdout).timings };
    }).sort((a, b) => a.ms - b.ms);
    const imagesMb = (size.width * size.height * bytesPerPixel) / 2 ** 20;
    return { name: `\`${command.split(' ')[0]}\``, ...best, peakMb, imagesMb };
  });
}

async function smallImage(folder: string): Promise<void> {
  const measured = await measure(folder, SIZES['256x256'], 'png', 15);
  const bare = await fastest(() => node(folder, ['-e', '0']), { runs: 15 });
  const rows = measured.map(({ name, ms }) => [name, ms, ms - bare]);
  printTable('A 256x256 PNG', ['Command', 'ms', 'Over `node -e 0`'], [['`node -e 0`', bare, ''], ...rows]);
}

async function largeImage(folder: string): Promise<void> {
  const rows = (await measure(folder, SIZES['4K'], 'png', 3)).map(({ name, ms, timings }) => {
    const parts = [timings.readMs, timings.computeMs, timings.writeMs];
    return [name, ms, ...parts, ms - parts[0] - parts[1] - parts[2]];
  });
  printTable('A 4K PNG', ['Command', 'ms', 'Read', 'Compute', 'Write', 'Start-up and exit'], rows);
}

async function growth(folder: string): Promise<void> {
  const [small, large] = [await measure(folder, SIZES['4K'], 'npy', 3), await measure(folder, TEN_4K, 'npy', 2)];
  const cells = ({ timings, peakMb, imagesMb }: Measured): number[] => [
    timings.readMs + timings.computeMs + timings.writeMs,
    peakMb,
    2 * imagesMb + 100,
  ];
  printTable(
    'Growth from 4K to ten times its pixels, on .npy files',
    ['Command', '4K ms', 'Peak MB', 'Allowed', '10x ms', 'Peak MB', 'Allowed'],
    small.map((each, index) => [each.name, ...cells(each), ...cells(large[index])]),
  );
}

/** As a slider does: each call has a factor of its own, so its weights are computed too. */
async function newFactors(): Promise<void> {
  const { width, height } = SIZES['4K'];
  const image = createImage({ width, height, channels: 3, data: new Uint8Array(width * height * 3) });
  const rows = [];
  let factor = 0.73;
  for (const filter of ['linear', 'cubic', 'lanczos-advanced'] as const) {
    const time = (step: number): Promise<number> =>
      fastest(
        () => {
          factor += step;
          return resize(image, { factor: [factor, factor], filter, backend: 'cpu' });
        },
        { after: release },
      );
    rows.push([filter, await time(0), await time(1e-7)]);
  }
  release(image);
  printTable('Resizing 4K RGB by 0.73 in the library', ['Filter', 'Same factor, ms', 'New factor, ms'], rows);
}

export async function benchCommands(only = /./): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'planescope-bench-'));
  try {
    for (const [name, part] of Object.entries({ small: smallImage, large: largeImage, growth, factors: newFactors }))
      if (only.test(name)) await part(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
