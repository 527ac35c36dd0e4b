import { type MatrixRow, type Triple, triple } from '../model/colour.ts';
import { channelOf, type PlaneInfo } from '../model/image.ts';
import { signalChannels } from '../model/light.ts';
import { onSamples, scopeScaleOf } from '../model/scopes.ts';
import * as steps from '../model/steps/scopes.ts';
import { step as makeStep, type StepOf } from '../model/steps.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import type { Jobs } from '../runtime/jobs.ts';
import { cropPlane } from '../runtime/planes.ts';
import { type Runner, runnerOf } from './runner.ts';
import { tone } from './tone.ts';

const TRACE: Triple = [200, 255, 215];
const PARADE: Triple<Triple> = [
  [255, 110, 100],
  [110, 255, 140],
  [120, 170, 255],
];
/** The share of a column, or of the picture, that makes a bin brightest. */
const FULL = { waveform: 1 / 12, vectorscope: 1 / 500 };

interface Scoped {
  job: Pick<Jobs['scope'], 'sources' | 'width' | 'height' | 'rows'>;
  /** Of Y', Cb and Cr. */
  places: Triple<MatrixRow>;
  inBins(place: MatrixRow): MatrixRow;
}

async function scoped(compute: Compute, given: Image): Promise<Scoped> {
  const image = steps.isScopedAsSrgb(given) ? await tone(compute, given, makeStep('tone', { depth: 8 })) : given;
  const names = signalChannels(image) as [string, ...string[]];
  const { bins, places } = scopeScaleOf(image);
  const sources = triple((c) => channelOf(image, names[c] ?? names[0]));
  return {
    job: { sources, width: image.width, height: image.height, rows: bins },
    places,
    inBins: (place) => onSamples(place, image).map((each) => each * bins) as unknown as MatrixRow,
  };
}

export const waveform: Runner<StepOf<'waveform'>> = runnerOf(
  steps.waveform,
  async ({ compute, image, step, result }) => {
    const { job, places, inBins } = await scoped(compute, image);
    const [luma] = places;
    // Each colour takes luma's levels.
    const alone = (c: number): MatrixRow => [...triple((i) => (i === c ? luma[0] + luma[1] + luma[2] : 0)), luma[3]];
    const traces = step.parade ? PARADE.map((tint, c) => ({ tint, place: alone(c) })) : [{ tint: TRACE, place: luma }];
    const plane = compute.plane(result.planes[0] as PlaneInfo);
    const width = plane.width / traces.length;
    for (const [index, { tint, place }] of traces.entries()) {
      const target = cropPlane(plane, { x: index * width, y: 0, width, height: plane.height });
      const columns = Math.min(width, image.width);
      await compute.run('scope', { ...job, up: inBins(place), columns, full: FULL.waveform, tint, target });
    }
    return [plane];
  },
);

export const vectorscope: Runner<StepOf<'vectorscope'>> = runnerOf(
  steps.vectorscope,
  async ({ compute, image, result }) => {
    const { job, places, inBins } = await scoped(compute, image);
    const target = compute.plane(result.planes[0] as PlaneInfo);
    const axes = { across: inBins(places[1]), up: inBins(places[2]), columns: job.rows };
    await compute.run('scope', { ...job, ...axes, full: FULL.vectorscope, tint: TRACE, target });
    return [target];
  },
);
