import { triple } from '../model/colour.ts';
import { type Axis, extentOf } from '../model/geometry.ts';
import { ALPHA, channelOf, hasChannel, nominalRangeOf, type PlaneInfo } from '../model/image.ts';
import { BLACK_INK, hasInks, signalChannels } from '../model/light.ts';
import { tone as definition } from '../model/steps/tone.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import type { Image, Table } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { RenderLayer } from '../runtime/jobs.ts';
import { channelsOf, nameOf } from '../runtime/planes.ts';
import { copyAlpha, toRgb } from './colour.ts';
import { premultiply } from './corrections.ts';
import { lightOf } from './light.ts';
import { type Runner, runnerOf } from './runner.ts';

/** With interpolated chroma and straight alpha. Floats neither round nor clip on the way. */
async function prepared(compute: Compute, given: Image): Promise<Image> {
  const isYcbcr = given.meaning.model === 'ycbcr';
  const image = isYcbcr ? await toRgb(compute, given, makeStep('rgb', { depth: 'float' })) : given;
  if (image.meaning.alpha !== 'premultiplied' || !hasChannel(image, ALPHA)) return image;
  return premultiply(compute, image, makeStep('premultiply', { undo: true }));
}

function layerOf(compute: Compute, image: Image, name: string): RenderLayer {
  const source = channelOf(image, name);
  const samples = (axis: Axis): Table =>
    compute.table(new Int32Array(extentOf(image, axis)).map((_, i) => i / source.subsampling[axis]));
  return { source, columns: samples(0), rows: samples(1), legal: [-Infinity, Infinity] };
}

export const tone: Runner<StepOf<'tone'>> = runnerOf(definition, async ({ compute, image: given, step, result }) => {
  const image = await prepared(compute, given);
  const names = signalChannels(image) as [string, ...string[]];
  const { light, notes } = await lightOf(compute, image, step);
  const plane = compute.plane(result.planes[0] as PlaneInfo);
  await compute.run('tone', {
    layers: triple((c) => layerOf(compute, image, names[c] ?? names[0])),
    light: { ...light, black: hasInks(image) ? layerOf(compute, image, BLACK_INK) : undefined },
    targets: channelsOf(plane).filter((channel) => nameOf(channel) !== ALPHA),
    limits: nominalRangeOf(result),
  });
  await copyAlpha(compute, image, { ...result, planes: [plane] });
  return { planes: [plane], notes: [...result.notes, ...notes] };
});
