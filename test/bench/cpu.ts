// The CPU backend, through the library, against OpenCV and zimg. PLANESCOPE_BENCH_SET=AVX2 keeps all three to AVX2.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { instructions } from '../cpu/instructions.ts';
import { distanceRaces, normsRaces, ssimRaces, toRgbRaces, toYcbcrRaces } from './cpu/others.ts';
import { buildPeer, fetchPeers } from './cpu/peers.ts';
import { runRaces } from './cpu/race.ts';
import { resizeRaces } from './cpu/resize.ts';

const TABLES = [
  ['Signed distance', 'OpenCV', distanceRaces],
  ['Relative Inf, L1 and L2', 'OpenCV', normsRaces],
  ['SSIM', 'OpenCV', ssimRaces],
  ["To Y'CbCr", 'OpenCV', toYcbcrRaces],
  ['To RGB', 'OpenCV', toRgbRaces],
  ['Resize against OpenCV', 'OpenCV', resizeRaces('opencv')],
  ['Resize against zimg', 'zimg', resizeRaces('zimg')],
] as const;

/** `only` is tried on "table title: case". */
export async function benchCpu(only = /./): Promise<void> {
  const sets = instructions.instructionSets();
  const set = process.env.PLANESCOPE_BENCH_SET ?? sets[0];
  if (!sets.includes(set)) throw new Error(`This processor has ${sets.join(', ')}, but not ${set}.`);
  console.log(`Instruction set ${set}\n`);
  const folder = mkdtempSync(join(tmpdir(), 'planescope-bench-'));
  try {
    instructions.chooseInstructionSet(set);
    fetchPeers();
    const peers = { OpenCV: buildPeer('opencv', folder, set), zimg: buildPeer('zimg', folder, set) };
    for (const [title, name, races] of TABLES) {
      const chosen = races.filter((race) => only.test(`${title}: ${race.name}`));
      if (peers[name]) await runRaces(title, name, peers[name], chosen);
    }
  } finally {
    instructions.chooseInstructionSet('best');
    rmSync(folder, { recursive: true });
  }
}
