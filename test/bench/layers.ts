// Reading one layer of a render, and tensors, beside their own libraries. PYTHON names a Python with NumPy.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compare, open, release } from '../../app/index.ts';
import { querySchemas } from '../../app/model/queries.ts';
import { threadCount } from '../../app/runtime/addon.ts';
import { Workbench } from '../../app/service/workbench.ts';
import { Sources } from '../../app/sources/index.ts';
import { writeNpy } from '../support/tensors.ts';
import { printTable, times } from './report.ts';
import { fastest } from './timing.ts';

/** By OpenEXR's numbers. */
const COMPRESSIONS = { none: 0, ZIP: 3, PIZ: 4 };

const output = (program: string, ...args: unknown[]): string =>
  execFileSync(program, args.map(String), { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const reading = (path: string, runs: number): Promise<number> => fastest(() => open(path), { runs, after: release });

async function renders(folder: string, wanted: (name: string) => boolean): Promise<void> {
  const compressions = Object.entries(COMPRESSIONS).filter(([name]) => wanted(`EXR, ${name}`));
  if (compressions.length === 0) return;
  const [peer, path] = [join(folder, 'openexr'), join(folder, 'render.exr')];
  const flags = output('pkg-config', '--cflags', '--libs', 'OpenEXR').trim().split(' ');
  output('c++', '-O2', 'test/bench/peers/openexr.cpp', '-o', peer, ...flags);
  const rows = [];
  for (const [name, compression] of compressions) {
    for (const layers of [1, 15]) {
      const theirs = Number(output(peer, path, compression, layers, threadCount));
      const ours = await reading(path, 2);
      const whole = await fastest(() => compare(path, path), { runs: 1 });
      rows.push([`${name}, ${4 * layers} channels`, ours, theirs, times(theirs, ours), whole]);
    }
  }
  printTable(
    'Milliseconds for a 4K OpenEXR file',
    ['', 'One layer', 'OpenEXR', 'Speed-up', 'Comparing all layers'],
    rows,
  );
}

async function tensors(folder: string): Promise<void> {
  const cases = JSON.parse(output(process.env.PYTHON ?? 'python3', 'test/bench/peers/tensors.py', folder));
  const rows = [];
  for (const { name, file, peer, ms } of cases) {
    const ours = await reading(file, 5);
    rows.push([name, ours, peer, ms, times(ms, ours)]);
  }
  printTable('Milliseconds to read 256 channels of 224x224', ['', 'Planescope', 'Peer', 'Its time', 'Speed-up'], rows);
}

async function sheets(folder: string): Promise<void> {
  const [workbench, sources] = [new Workbench({ backend: 'cpu' }), new Sources()];
  const rows = [];
  for (const side of [7, 56]) {
    const [recipe, reference] = [0, 1].map((shift) => ({
      source: {
        path: writeNpy(join(folder, `${side}-${shift}.npy`), [1, 2048, side, side], (at) => Math.sin(at + shift)),
      },
    }));
    const channels = Array.from({ length: 64 }, (_, index) => ({ index, range: [-1, 1] }));
    const questions = [
      ['summary', { recipe }],
      ['tiles', { recipe, channels, size: { width: side, height: side } }],
      ['probe', { recipe, at: { x: 1, y: 1 } }],
      ['compare', { actual: recipe, reference, options: {} }],
    ] as const;
    const row: (string | number)[] = [`${side}x${side}`];
    for (const [name, question] of questions)
      row.push(await fastest(() => workbench.answer(name, querySchemas[name].parse(question), { sources })));
    rows.push(row);
  }
  printTable('Milliseconds with 2,048 channels', ['', 'All figures', '64 tiles', 'Probe', 'Verdict'], rows);
  await sources.close();
}

export async function layers(only?: RegExp): Promise<void> {
  const wanted = (name: string): boolean => only?.test(name) ?? true;
  const folder = mkdtempSync(join(tmpdir(), 'planescope-bench-'));
  try {
    await renders(folder, wanted);
    if (wanted('tensors')) await tensors(folder);
    if (wanted('sheets')) await sheets(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
