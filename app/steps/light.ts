// The numbers that take a picture's samples to sRGB, for a pane and for the tone step alike.
import { LRUCache } from 'lru-cache';
import { triple } from '../model/colour.ts';
import { type ImageInfo, nominalRangeOf } from '../model/image.ts';
import {
  hasInks,
  hasOwnGamut,
  hasOwnTables,
  primariesOf,
  shownTransfer,
  signalMatrix,
  type Tone,
  usualTone,
} from '../model/light.ts';
import type { Primaries, Transfer } from '../model/meaning.ts';
import { type Note, note } from '../model/notes.ts';
import { type Matrix, toSrgbPrimaries } from '../model/primaries.ts';
import { hlgGain, lightOfSignal, srgbOfLight } from '../model/transfer.ts';
import type { Table } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { Light } from '../runtime/jobs.ts';
import { type Axes, GRID_PRIMARIES, GRID_SIDES, nodesOfProfile, PLAIN_INKS } from './profile-tables.ts';

/** As in native/core/jobs.h. */
const CURVE = { least: -24, most: 8, perOctave: 512 };

const curves = new LRUCache<string, Float32Array>({ max: 16 });

function curveTable(compute: Compute, key: string, curve: (value: number) => number): Table {
  const { least, most, perOctave } = CURVE;
  const valueAt = (i: number): number =>
    i && 2 ** (least + Math.floor(i / perOctave)) * (1 + (i % perOctave) / perOctave);
  const table =
    curves.get(key) ??
    new Float32Array((most - least) * perOctave + 1).map((_, i) => Math.min(curve(valueAt(i)), 2 ** 32));
  curves.set(key, table);
  return compute.table(table);
}

const decoding = (compute: Compute, transfer: Transfer): Table | undefined =>
  transfer === 'linear'
    ? undefined
    : curveTable(compute, `from ${transfer}`, (signal) => lightOfSignal(transfer, signal));

/** The way to linear light, and that light's primaries unless they are sRGB's. */
type Decoding = Pick<Light, 'grid' | 'gridSide' | 'decode' | 'gains'> & { primaries?: Primaries | undefined };

function greyOfNodes(nodes: Float32Array, signal: number): number {
  const place = Math.min(signal, 1) * (GRID_SIDES[1] - 1);
  const green = (node: number): number => nodes[3 * node + 1] ?? 0;
  const [below, share] = [Math.floor(place), place % 1];
  return lightOfSignal('srgb', Math.max((1 - share) * green(below) + share * green(below + 1), 0));
}

async function byProfile(compute: Compute, image: ImageInfo): Promise<Decoding | undefined> {
  const { profile, model } = image.meaning;
  const axes: Axes = hasInks(image) ? 4 : model === 'grey' ? 1 : 3;
  const nodes = profile && (await nodesOfProfile(compute, profile, axes));
  if (!nodes) return undefined;
  if (axes === 1)
    return { decode: curveTable(compute, `grey ${profile.digest}`, (signal) => greyOfNodes(nodes, signal)) };
  const decode = decoding(compute, 'srgb');
  return { grid: compute.table(nodes), gridSide: GRID_SIDES[axes], decode, primaries: GRID_PRIMARIES };
}

function byFacts(compute: Compute, image: ImageInfo): Decoding {
  if (hasInks(image)) return { grid: compute.table(PLAIN_INKS), gridSide: 2, decode: decoding(compute, 'srgb') };
  const { meaning } = image;
  const transfer = shownTransfer(meaning);
  return {
    decode: decoding(compute, transfer),
    gains: transfer === 'hlg' ? curveTable(compute, 'system gamma', hlgGain) : undefined,
    primaries: hasOwnGamut(meaning) ? primariesOf(meaning) : undefined,
  };
}

const IDENTITY: Matrix = triple((row) => triple((column) => Number(row === column)));

/** For an image with signal channels. Where it has inks, the caller adds the black one. */
export async function lightOf(
  compute: Compute,
  image: ImageInfo,
  { exposure, tone }: { exposure: number; tone?: Tone | undefined },
): Promise<{ light: Light; notes: Note[] }> {
  const { meaning } = image;
  const tabled = hasOwnTables(meaning) ? await byProfile(compute, image) : undefined;
  const { primaries, ...toLight } = tabled ?? byFacts(compute, image);
  const gamut = primaries ? toSrgbPrimaries(primaries) : IDENTITY;
  const perInk = 1 / nominalRangeOf(image)[1];
  const unused = `The colour profile ${meaning.profile?.name} cannot be applied to these samples, so their colours may be wrong.`;
  return {
    light: {
      signal: signalMatrix(image),
      blackLine: meaning.inks === 'inverted' ? [-perInk, 1] : [perInk, 0],
      ...toLight,
      gamut: triple((row) => triple((column) => gamut[row][column] * 2 ** exposure)),
      tone: tone ?? usualTone(meaning),
      encode: curveTable(compute, 'to srgb', srgbOfLight),
    },
    notes: hasOwnTables(meaning) && !tabled ? [note('reading', unused)] : [],
  };
}
