// The figures of many pairs of frames at once. The rules are those of a single pair; only maps and notes are left out.
import { isDeepStrictEqual } from 'node:util';
import { normsFrom, totalsOfRow, wantedBy } from '../../engine/norms.ts';
import { SKETCH_LENGTH } from '../../model/checks/alignment.ts';
import { judge } from '../../model/checks/judge.ts';
import type { PairedFrame } from '../../model/checks/sequence.ts';
import type { CompareOptions } from '../../model/checks/tolerance.ts';
import { type ChannelFigures, type Mismatch, SEVERITY, type Verdict } from '../../model/checks/verdict.ts';
import { nominalRangeOf } from '../../model/image.ts';
import { NORMS_COLUMNS } from '../../model/norms.ts';
import type { Image, Plane } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { readPlane } from '../../runtime/planes.ts';
import { maskFor } from '../../steps/masks.ts';
import type { ImagePair } from '../../steps/pairing.ts';
import { noChanges, wantedBits } from '../changes.ts';
import { addSsim, judgeFrame, pixelsIn, resolvePlanes, type Setting, settingOf, severityOf } from '../frame.ts';
import { frameFigures, rankOf } from '../operands.ts';

export interface Rules {
  options: CompareOptions;
  mask: Image | undefined;
  /** What differs in the files' bytes, and not in the samples. */
  hiddenFaults(pair: ImagePair): Promise<Mismatch[]> | undefined;
}

export interface Measured {
  figures: PairedFrame;
  rank: number;
  /** The actual's and then the reference's. Absent where the frames cannot be compared. */
  sketches?: Float32Array | undefined;
}

type Outcome = Pick<Verdict, 'pass' | 'severity' | 'channels' | 'pixels'>;

/** Which frame of the reference it was is for the caller to enter. */
function measuredOf(outcome: Outcome, sketches?: Float32Array): Measured {
  const channels = Object.fromEntries(
    outcome.channels.map(({ name, psnr, mse, ssim }) => [
      name,
      ssim === undefined ? { psnr, mse } : { psnr, mse, ssim },
    ]),
  );
  const { pass, psnr, maxAbs, changed } = frameFigures(outcome);
  return { figures: { pass, psnr, maxAbs, changed, reference: null, channels }, rank: rankOf(outcome), sketches };
}

const haveOneShape = (a: Plane, b: Plane | undefined): boolean =>
  a.width === b?.width &&
  a.height === b.height &&
  a.type === b.type &&
  (a.channels === b.channels || String(a.channels) === String(b.channels));

/** Whether two frames differ in nothing that a verdict reads, but for their samples. */
const areAlike = (a: Image, b: Image): boolean =>
  a.planes.length === b.planes.length &&
  a.planes.every((plane, index) => haveOneShape(plane, b.planes[index])) &&
  a.file?.orientation === b.file?.orientation &&
  a.file?.dtype === b.file?.dtype &&
  (a.meaning === b.meaning || isDeepStrictEqual(a.meaning, b.meaning));

const isUnconverted = (paired: Image, given: Image): boolean =>
  paired.planes.length === given.planes.length &&
  paired.planes.every(
    ({ memory, offset }, at) => memory === given.planes[at]?.memory && offset === given.planes[at].offset,
  );

/** The first pair is the setting's own, and the others need no conversion to be laid out as it is. */
async function measureAlike(
  compute: Compute,
  { pair, mask, described }: Setting,
  pairs: readonly ImagePair[],
  { options }: Rules,
): Promise<[Outcome, Float32Array][]> {
  const { width, height, planes } = pair.reference;
  const wanted = wantedBy(pair.reference, options);
  const names = planes.flatMap(({ channels }) => channels);
  const channels = names.filter(wanted);
  const parts = await together(
    planes.map(async (plane) => ({
      wanted: wantedBits(plane, channels),
      subsampling: plane.subsampling,
      mask: mask && (await maskFor(compute, mask, plane)),
    })),
  );
  const [columns, rows] = [NORMS_COLUMNS.length, names.length + 1];
  const shape = { width: columns, height: pairs.length * rows, channels: ['figures'], type: 'f64' } as const;
  const job = {
    ...{ width, height, mask, parts, frames: pairs.length },
    actual: pairs.flatMap(({ actual }) => actual.planes),
    reference: pairs.flatMap(({ reference }) => reference.planes),
    totals: compute.plane(shape, columns * Float64Array.BYTES_PER_ELEMENT),
    sketches: compute.plane({ ...shape, width: 2 * SKETCH_LENGTH, height: pairs.length, type: 'f32' }),
  };
  await compute.run('measureFrames', job);
  const [totals, sketches] = await together([readPlane(compute, job.totals), readPlane(compute, job.sketches)]);

  const [low, high] = nominalRangeOf(pair.reference);
  const figures = pairs.map((_, frame) => {
    const found: ChannelFigures[] = [];
    let row = frame * rows + 1;
    for (const plane of planes)
      for (const name of plane.channels) {
        const start = columns * row++;
        if (wanted(name)) found.push(normsFrom(totalsOfRow(totals.subarray(start), name, plane), high - low));
      }
    return found;
  });
  const compared = await pixelsIn(compute, pair.reference, mask, figures[0] as ChannelFigures[]);
  const tolerance = resolvePlanes(options.tolerance ?? {}, { reference: pair.reference, channels });
  const withPlanes = (like: Image, { planes: own }: Image): Image => ({
    ...like,
    planes: own.map((plane, index) => ({ ...plane, channels: planes[index]?.channels ?? [] })),
  });
  const scopeAt = (frame: number) => {
    const { actual, reference } = pairs[frame] as ImagePair;
    return { actual: withPlanes(pair.actual, actual), reference: withPlanes(pair.reference, reference), mask };
  };
  await addSsim(compute, figures, scopeAt, { ...options, tolerance });

  const isMismatched = described.reasons.length > 0;
  return figures.map((found, frame) => {
    const picture = noChanges(compared);
    picture.pixels.changed = totals[frame * rows * columns] as number;
    const pass = !isMismatched && judge(found, picture, tolerance).length === 0;
    const severity = isMismatched || compared === 0 ? SEVERITY.mismatch : severityOf(found);
    const own = sketches.subarray(frame * job.sketches.width, (frame + 1) * job.sketches.width) as Float32Array;
    return [{ pass, severity, channels: found, pixels: picture.pixels }, own];
  });
}

/** The pairs from `first` on that one call can measure. */
async function measureSome(
  compute: Compute,
  all: readonly ImagePair[],
  first: number,
  rules: Rules,
): Promise<Measured[]> {
  const { options, mask } = rules;
  const images = all[first] as ImagePair;
  const setting = await settingOf(compute, images, options, mask);
  if ('verdict' in setting) return [measuredOf(setting.verdict)];
  const sides = ['actual', 'reference'] as const;
  const pairs = [setting.pair];
  if (sides.every((side) => isUnconverted(setting.pair[side], images[side]))) {
    const most = Math.floor(2 ** 14 / (4 * images.reference.planes.length + 1));
    for (const next of all.slice(first + 1, first + most)) {
      if (!areAlike(next.actual, images.actual) || !areAlike(next.reference, images.reference)) break;
      pairs.push(next);
    }
  }
  const measured: Measured[] = [];
  for (const [at, [brief, sketches]] of (await measureAlike(compute, setting, pairs, rules)).entries()) {
    const given = all[first + at] as ImagePair;
    // What a person would see takes the map of changes.
    const needsMap = options.tolerance?.perceptual !== undefined && brief.pixels.changed > 0;
    const outcome = needsMap ? (await compute.scoped((own) => judgeFrame(own, given, options, mask))).verdict : brief;
    const hidden = rules.hiddenFaults(given);
    const isFaulty = hidden && (await hidden).length > 0;
    measured.push(measuredOf(isFaulty ? { ...outcome, pass: false, severity: SEVERITY.mismatch } : outcome, sketches));
  }
  return measured;
}

export async function measurePairs(compute: Compute, pairs: readonly ImagePair[], rules: Rules): Promise<Measured[]> {
  const measured: Measured[] = [];
  while (measured.length < pairs.length)
    measured.push(...(await compute.scoped((inner) => measureSome(inner, pairs, measured.length, rules))));
  return measured;
}
