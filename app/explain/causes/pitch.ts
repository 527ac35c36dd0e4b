import { rowBytes } from '../../model/image.ts';
import { bytesPerSample, type Samples } from '../../model/samples.ts';
import { rowsAtPitch } from '../../model/steps/corrections.ts';
import { step } from '../../model/steps.ts';
import type { Plane } from '../../runtime/addon.ts';
import { cropPlane, readPlane } from '../../runtime/planes.ts';
import { type Evidence, sampledError, varianceOf } from '../evidence.ts';
import { otherSide, type Proposal, SIDES, type Side, type Suspect, signed } from '../suspect.ts';

const SEARCHED_ROWS = 256;
const RUNS = 12;
const RUN_LENGTH = 24;
const MOST_PADDING = 4096;
const MOST_SLOPE = 128;

/** A short, busy run of samples in the upright image. */
interface Run {
  row: number;
  start: number;
}

/** The busiest run in each of a few bands of rows, so that a blank margin does not hide the shear. */
function busyRuns(samples: Samples, rowLength: number, rows: number, channels: number, length: number): Run[] {
  const runs: Run[] = [];
  const stride = channels * Math.ceil(rowLength / channels / 128);
  for (let band = 0; band < RUNS; band++) {
    let [best, most]: [Run | undefined, number] = [undefined, 0];
    for (let row = Math.max(Math.floor((band * rows) / RUNS), 1); row < Math.floor(((band + 1) * rows) / RUNS); row++) {
      for (let x = 0; x + length <= rowLength; x += stride) {
        const start = row * rowLength + x;
        const change = Math.abs((samples[start + length - channels] as number) - (samples[start] as number));
        if (change > most) [best, most] = [{ row, start }, change];
      }
    }
    if (best) runs.push(best);
  }
  return runs;
}

/** Rows are moved along by whole samples, and run on into the next row or wrap around in their own. */
interface Shear {
  samples: number;
  wraps: boolean;
}

/** The shear at which row after row of the upright image turns up in the sheared one. */
function findShear(upright: Samples, sheared: Samples, plane: Plane, mayWrap: boolean): Shear | undefined {
  const channels = plane.channels.length;
  const rowLength = plane.width * channels;
  const length = Math.min(RUN_LENGTH, rowLength);
  // Rows beyond the first half may have been pushed out of what was read.
  const runs = busyRuns(upright, rowLength, Math.floor(upright.length / rowLength / 2), channels, length);
  function errorAt(samples: number, wraps: boolean, enough: number): number {
    let sum = 0;
    for (let run = 0; run < runs.length && sum < enough; run++) {
      const { row, start } = runs[run] as Run;
      for (let i = start; i < start + length; i++) {
        const moved = i + row * samples;
        const place = wraps ? row * rowLength + (((moved % rowLength) + rowLength) % rowLength) : moved;
        sum += ((sheared[place] as number) - (upright[i] as number)) ** 2;
      }
    }
    return sum;
  }
  let best: Shear | undefined;
  let least = errorAt(0, false, Infinity) / 4;
  function consider(samples: number, wraps: boolean): void {
    const error = errorAt(samples, wraps, least);
    if (error < least) [best, least] = [{ samples, wraps }, error];
  }
  for (let samples = 1; samples <= Math.min(rowLength, MOST_PADDING); samples++) consider(samples, false);
  for (let slope = 1; mayWrap && slope <= Math.min(plane.width / 2, MOST_SLOPE); slope++) {
    consider(slope * channels, true);
    consider(-slope * channels, true);
  }
  return best;
}

type Unshearing = Omit<Proposal, 'side' | 'hint'>;

function unwrapping(plane: Plane, { samples }: Shear): Unshearing {
  const slope = samples / plane.channels.length;
  const finding = `Sheared by ${signed(slope, 0)} px a row`;
  return { steps: [step('shear', { slope: -slope })], finding, parameters: { slope } };
}

function repitching(plane: Plane, { samples }: Shear, side: Side): Unshearing {
  const row = rowBytes(plane);
  const padded = row + samples * bytesPerSample(plane.type);
  const [used, needed] = side === 'actual' ? [row, padded] : [padded, row];
  return {
    steps: [step('repitch', { padding: samples })],
    area: { x: 0, y: 0, width: plane.width, height: rowsAtPitch(plane, padded) },
    finding: `Sheared, as if rows ${needed} bytes apart were read at a pitch of ${used}`,
    parameters: { used, needed },
  };
}

function proposalFor({ images }: Evidence, side: Side, tops: Record<Side, Samples>): Proposal[] {
  const plane = images[side].planes[0] as Plane;
  // A wrong pitch also moves the start of every later plane, so only the first can be recovered.
  const planar = SIDES.some((which) => images[which].planes.length > 1);
  if (planar && plane.channels.length > 1) return [];
  const shear = findShear(tops[otherSide(side)], tops[side], plane, side === 'actual');
  if (!shear) return [];
  const view = planar ? { view: [step('plane', { name: plane.channels[0] as string })] } : {};
  const hint = 'Taking the width for the pitch, or the pitch for the width, does this.';
  return [{ ...view, side, hint, ...(shear.wraps ? unwrapping(plane, shear) : repitching(plane, shear, side)) }];
}

export const pitch: Suspect = {
  cause: 'pitch',
  pointwise: false,
  least: 0.75,
  async propose(evidence) {
    const [actual, reference] = [evidence.images.actual.planes[0], evidence.images.reference.planes[0]] as [
      Plane,
      Plane,
    ];
    const sameLayout = String(actual.channels) === String(reference.channels) && actual.height >= 8;
    if (!sameLayout || sampledError(evidence) < varianceOf(evidence, 'reference') / 100) return [];
    const top = (plane: Plane): Promise<Samples> =>
      readPlane(
        evidence.compute,
        cropPlane(plane, { x: 0, y: 0, width: plane.width, height: Math.min(plane.height, SEARCHED_ROWS) }),
      );
    const tops = { actual: await top(actual), reference: await top(reference) };
    return [...proposalFor(evidence, 'actual', tops), ...proposalFor(evidence, 'reference', tops)];
  },
};
