import { UserError } from '../../model/errors.ts';
import type { FieldFigures } from '../../model/field.ts';
import type { PlaneInfo } from '../../model/image.ts';
import { withFacts } from '../../model/meaning.ts';
import { examine as definition } from '../../model/steps/distance-fields.ts';
import type { StepOf } from '../../model/steps.ts';
import type { Plane } from '../../runtime/addon.ts';
import { type Compute, together } from '../../runtime/compute.ts';
import { figuresPlane, finiteRange, onlyChannel, readPlane } from '../../runtime/planes.ts';
import { patchesOf } from '../../runtime/sampling.ts';
import { MEDIAN, mergedPatches } from '../neighbourhoods.ts';
import { type Runner, runnerOf } from '../runner.ts';
import { type Field, fieldOf, inUsualUnits } from './convention.ts';
import { fitOffset, fitScale, type Pairing } from './fit.ts';

const PLACES = 256;
const ERROR_COLUMNS = 6;

/** Samples at a limit, and those whose nearest edge may lie outside the picture, say nothing of the scale. */
async function pairingsOf(compute: Compute, field: Field, distances: Plane, beyond: Plane): Promise<Pairing[]> {
  const [values, exact, unknown] = await together([
    mergedPatches(compute, field.channels, MEDIAN, PLACES),
    patchesOf(compute, onlyChannel(distances), PLACES),
    patchesOf(compute, onlyChannel(beyond), PLACES),
  ]);
  const [low, high] = field.limits;
  const pairs: Pairing[] = [];
  values.samples.forEach((value, index) => {
    if (value > low && value < high && !unknown.samples[index])
      pairs.push([Math.abs(exact.samples[index] as number), Math.abs(value - field.edge)]);
  });
  return pairs;
}

function spreadOf({ edge, limits: [low, high] }: Field, scale: number): number | null {
  if (Number.isFinite(high)) return (high - edge) / scale;
  // Half a pixel under the edge is where a one-sided field starts.
  return Number.isFinite(low) && edge - low > scale ? (edge - low) / scale : null;
}

export const examine: Runner<StepOf<'examine'>> = runnerOf(definition, async ({ compute, image, step, result }) => {
  const field = await fieldOf(compute, image, step);
  const { edge, sign, limits } = field;
  const shape = result.planes[0] as PlaneInfo;
  const [distances, beyond] = [compute.plane(shape), compute.plane({ ...shape, type: 'u8' })];
  await compute.run('contourDistance', { field, target: distances, beyond });
  if (!(await finiteRange(compute, onlyChannel(distances)))) {
    const text = `The field has no edge: no neighbouring samples lie on both sides of ${edge}.`;
    throw new UserError('empty-side', text, { threshold: edge });
  }
  const pairs = await pairingsOf(compute, field, distances, beyond);
  const scale = step.scale ?? inUsualUnits(image, fitScale(pairs) ?? field.scale);

  const [target, totals] = [compute.plane(shape), figuresPlane(compute, ERROR_COLUMNS)];
  const givesExact = step.show === 'exact';
  await compute.run('fieldError', { field, distances, beyond, scale, limits, givesExact, target, totals });
  if (step.show === 'gradient') await compute.run('gradient', { field, gain: 1 / scale, target });
  const [judgedPixels = 0, sum = 0, squares = 0, maxError = 0, x = 0, y = 0] = await readPlane(compute, totals);
  const figures: FieldFigures = {
    edge,
    sign,
    scale,
    spread: spreadOf(field, scale),
    offset: fitOffset(pairs, scale),
    judgedPixels,
    maxError,
    meanError: sum / (judgedPixels || 1),
    rmsError: Math.sqrt(squares / (judgedPixels || 1)),
    worst: { x, y },
  };
  return {
    planes: [target],
    field: figures,
    meaning: givesExact ? withFacts(result.meaning, 'user', { edge }) : result.meaning,
  };
});
