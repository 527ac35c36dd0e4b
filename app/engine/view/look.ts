// Decides how an image's samples become colours.

import { LRUCache } from 'lru-cache';
import { type ColourMatrix, triple, ycbcrToRgbMatrix } from '../../model/colour.ts';
import { colourAt } from '../../model/colour-maps.ts';
import type { ColourMap, Display } from '../../model/display.ts';
import { channelNames, channelOf, depthOf, hasChannel, type ImageInfo, RGB, YCBCR } from '../../model/image.ts';
import { scalingOf } from '../../model/normalisation.ts';
import type { Counted, Legend } from '../../model/queries.ts';
import type { Interval } from '../../model/samples.ts';
import { rangeOfAll } from '../../runtime/planes.ts';
import type { Evaluator } from '../evaluator.ts';
import type { Node } from '../graph.ts';
import { unmadeResize } from './cells.ts';
import type { Viewing } from './looks/kind.ts';
import { kindLookOf } from './looks/kinds.ts';
import { plainLevels } from './looks/levels.ts';

export interface Look extends Viewing {
  /** From the channels' samples to 0..1. */
  matrix: ColourMatrix;
  range: Interval;
  colourMap: ColourMap | undefined;
  legend: Legend | undefined;
}

/** A multiple of 255 steps, so that 8-bit codes reach the screen unchanged. */
export const PALETTE_SIZE = 255 * 16 + 1;

const palettes = new LRUCache<string, Uint8Array>({ max: 16 });

export function paletteOf(map: ColourMap, gamma: number): Uint8Array {
  const key = `${map} ${gamma}`;
  let palette = palettes.get(key);
  if (!palette) {
    palette = new Uint8Array(4 * PALETTE_SIZE).fill(255);
    for (let i = 0; i < PALETTE_SIZE; i++) palette.set(colourAt(map, i / (PALETTE_SIZE - 1), gamma), 4 * i);
    palettes.set(key, palette);
  }
  return palette;
}

function shownChannels(image: ImageInfo, display: Display): readonly string[] {
  const { channel } = display;
  if (channel !== undefined && hasChannel(image, channel)) return [channel];
  const named = [RGB, YCBCR].find((names) => names.every((name) => hasChannel(image, name)));
  const all = channelNames(image);
  return kindLookOf(image).channels?.(image, display) ?? named ?? all.slice(0, all.length >= 3 ? 3 : 1);
}

/** What the three shown channels mean as red, green and blue, on the scale of the samples. */
function mixOf(image: ImageInfo, channels: readonly string[]): ColourMatrix {
  const scaling = channels.length === 3 && scalingOf(image);
  if (scaling) return triple((c) => [...triple((i) => Number(i === c) * scaling.deviation[c]), scaling.mean[c]]);
  if (channels !== YCBCR) return triple((c) => [...triple((i) => Number(i === c)), 0]);
  const depth = depthOf(image);
  if (image.meaning.model === 'ycbcr') return ycbcrToRgbMatrix(image.meaning, { rgb: depth, ycbcr: depth });
  // In a difference, luma shows as grey, Cb as blue and Cr as red.
  return triple((c) => [1, Number(c === 2), Number(c === 0), 0]);
}

export async function lookOf(evaluator: Evaluator, node: Node, display: Display, counted?: Counted): Promise<Look> {
  const image = node.info;
  const channels = shownChannels(image, display);
  const whole: Viewing['whole'] = () => evaluator.puller.pull(evaluator.compute, unmadeResize(node)?.input ?? node);
  const viewing: Viewing = {
    evaluator,
    node,
    display,
    counted,
    channels,
    whole,
    async rangeOf(names) {
      const samples = await whole();
      return (
        (await rangeOfAll(
          evaluator.compute,
          names.map((name) => channelOf(samples, name)),
        )) ?? [0, 1]
      );
    },
  };
  const {
    range: suited,
    signed,
    legend,
    colourMap = 'grey',
  } = await (kindLookOf(image).levels ?? plainLevels)(viewing);
  const given: Interval = [display.black ?? suited[0], display.white ?? suited[1]];
  const pivot = signed ? (given[0] + given[1]) / 2 : given[0];
  const exposed = (value: number): number => pivot + (value - pivot) / 2 ** display.exposure;
  const [black, white] = [exposed(given[0]), exposed(given[1])];
  const gain = 1 / (white - black || 1e-30);
  const mix = mixOf(image, channels);
  return {
    ...viewing,
    matrix: triple((c) => [...triple((i) => mix[c][i] * gain), (mix[c][3] - black) * gain]),
    range: [black, white],
    legend,
    colourMap: channels.length === 1 && !legend ? (display.colourMap ?? colourMap ?? undefined) : undefined,
  };
}
