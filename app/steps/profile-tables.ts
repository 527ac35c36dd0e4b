// Tables of the ICC profiles that a transfer and primaries cannot stand for.
import { LRUCache } from 'lru-cache';
import type { Triple } from '../model/colour.ts';
import type { Profile } from '../model/meaning.ts';
import { colorantsOf, inverseOf, PRIMARIES, times } from '../model/primaries.ts';
import { srgbOfLight } from '../model/transfer.ts';
import type { Compute } from '../runtime/compute.ts';
import { isFault } from '../runtime/faults.ts';
import { readPlane } from '../runtime/planes.ts';

/** Nodes on each axis, by the number of axes. */
export const GRID_SIDES = { 1: 1021, 3: 52, 4: 17 };
export type Axes = keyof typeof GRID_SIDES;

/** Colours interpolate well under sRGB's curve, in a gamut so wide that none of them comes near its edge. */
export const GRID_PRIMARIES = PRIMARIES.ProPhoto;

/** A profile that cannot be used is remembered too. */
const tables = new LRUCache<string, { nodes: Float32Array | undefined }>({ max: 8 });

async function sampled(compute: Compute, data: Uint8Array, axes: Axes): Promise<Float32Array | undefined> {
  const side = GRID_SIDES[axes];
  const target = compute.plane({ width: side, height: side ** (axes - 1), channels: ['x', 'y', 'z'], type: 'f32' });
  try {
    await compute.run('sampleProfile', { profile: compute.table(data), bytes: data.length, axes, side, target });
  } catch (error) {
    if (isFault(error, 'damaged')) return undefined;
    throw error;
  }
  const nodes = (await readPlane(compute, target)) as Float32Array;
  const fromXyz = inverseOf(colorantsOf(GRID_PRIMARIES));
  for (let at = 0; at < nodes.length; at += 3) {
    const light = times(fromXyz, [nodes[at], nodes[at + 1], nodes[at + 2]] as unknown as Triple);
    for (const c of [0, 1, 2] as const) nodes[at + c] = Math.sign(light[c]) * srgbOfLight(Math.abs(light[c]));
  }
  return nodes;
}

/** Red, green and blue at each node, unless the profile is damaged or describes other channels. */
export async function nodesOfProfile(
  compute: Compute,
  profile: Profile,
  axes: Axes,
): Promise<Float32Array | undefined> {
  const { data } = profile;
  if (!data) return undefined;
  const key = `${axes} ${data.length} ${profile.digest}`;
  const known = tables.get(key) ?? { nodes: await compute.scoped((inner) => sampled(inner, data, axes)) };
  tables.set(key, known);
  return known.nodes;
}

/** Without a profile, each ink takes away its share of one of sRGB's colours, and black of all three. */
export const PLAIN_INKS = Float32Array.from({ length: 3 * 16 }, (_, index) => {
  const [node, colour] = [Math.floor(index / 3), index % 3];
  return Number((node & (8 | (1 << colour))) === 0);
});
