// One piece of work, done by Planescope and by a peer.

import { type Image, release } from '../../../app/index.ts';
import type { Samples } from '../../../app/model/samples.ts';
import { withCompute } from '../../../app/runtime/compute.ts';
import { combine, onlyChannel } from '../../../app/runtime/planes.ts';
import { fail, printTable, times } from '../report.ts';
import { fastest, geometricMean } from '../timing.ts';
import { EFFORT, type Peer } from './peers.ts';

export const CPU = { backend: 'cpu' } as const;

export interface Result {
  ours: number;
  peer: number;
  /** Read and written. */
  bytes: number;
  /** The greatest difference between the two outputs, and the most that their definitions explain. */
  error: number;
  allowed: number;
}

export interface Race {
  name: string;
  run(peer: Peer): Promise<Result>;
}

/** Times a library call that makes an image, and reads that image. Frees the source. */
export async function timeImage(
  source: Image,
  make: (source: Image) => Promise<Image>,
  read: (image: Image) => Promise<Samples>,
): Promise<[ms: number, samples: Samples]> {
  const ms = await fastest(() => make(source), { ...EFFORT, after: release });
  const image = await make(source);
  const samples = await read(image);
  release(image);
  release(source);
  return [ms, samples];
}

/** A threaded memcpy that reads and writes this many bytes in all, called as a kernel is. */
export function timeCopy(bytes: number): Promise<number> {
  return withCompute('cpu', async (compute) => {
    const shape = { width: 768, height: Math.ceil(bytes / 2 / 768 / 8), channels: ['bytes'], type: 'f64' } as const;
    const [source, target] = [0, 1].map(() => onlyChannel(compute.plane(shape)));
    await combine(compute, [], source, { offset: 1 });
    return fastest(() => combine(compute, [source], target), { budgetMs: EFFORT.budgetMs / 5 });
  });
}

export async function runRaces(title: string, peerName: string, peer: Peer, races: Race[]): Promise<void> {
  const rows = [];
  const ratios: number[] = [];
  for (const { name, run } of races) {
    const { ours, peer: theirs, bytes, error, allowed } = await run(peer);
    if (!(error <= allowed)) fail(`${name}: ${peerName} differs by ${error}, more than ${allowed}`);
    rows.push([name, ours, theirs, times(theirs, ours), times(ours, await timeCopy(bytes))]);
    ratios.push(theirs / ours);
  }
  if (rows.length === 0) return;
  rows.push(['**Geometric mean**', '', '', `**${times(geometricMean(ratios), 1)}**`, '']);
  printTable(title, ['Work', 'Planescope ms', `${peerName} ms`, 'Speed-up', 'Time over a copy'], rows);
}
