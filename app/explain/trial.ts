// Applies a proposal with the engine's own steps, and judges what is left.

import type { Explanation } from '../model/corrections.ts';
import { onCpu } from '../runtime/backend.ts';
import { Compute } from '../runtime/compute.ts';
import { type Evidence, varianceOf } from './evidence.ts';
import { type Mismatch, mismatchAfter } from './mismatch.ts';
import { correctionOf, otherSide, type Proposal, type Suspect } from './suspect.ts';

/** A share that convinces even where what remains is more than noise. */
const NEARLY_ALL = 0.9;
/** The share of the picture's variance that may remain, or else these are two pictures. */
const LIKENESS = 0.1;

/** The share of the absolute error that may remain, where under half of the samples differ and where more do. */
const MOST_LEFT = { sparse: 0.05, dense: 0.12 };

export interface Trial {
  suspect: Suspect;
  proposal: Proposal;
  removed: number;
  /** The mean squared error before the correction. */
  before: number;
  convincing: boolean;
}

/** A NaN against a number counts as the greatest error there can be. */
const totalOf = ({ squares, nonFinite }: Mismatch, peak: number): number => squares + nonFinite * peak ** 2;

/** Whether so much is gone that it does not matter what else changed. */
function isOverwhelming(suspect: Suspect, removed: number, before: Mismatch, after: Mismatch): boolean {
  if (!suspect.pointwise) return removed >= NEARLY_ALL;
  // Unlike the squared error, the absolute error hardly feels a small change of content beside the mistake.
  const left = after.magnitudes / before.magnitudes;
  // Where little differs, few colours may be involved, and a new one can be roughly a swap or a gain by chance.
  if (before.differing < before.samples / 2) return removed >= NEARLY_ALL && left <= MOST_LEFT.sparse;
  return removed >= NEARLY_ALL || (removed >= 0.5 && left <= MOST_LEFT.dense);
}

function judge(evidence: Evidence, suspect: Suspect, proposal: Proposal, before: Mismatch, after: Mismatch): Trial {
  const { peak, noise } = evidence;
  const [had, left] = [totalOf(before, peak), totalOf(after, peak)];
  const removed = had > 0 ? 1 - left / had : 0;
  // Weighing each error by itself tells noise, which is small everywhere, from an object left in the wrong place.
  const onlyNoise = left <= noise * (after.magnitudes + after.nonFinite * peak);
  const alike = left / after.samples <= LIKENESS * varianceOf(evidence, otherSide(proposal.side));
  const convincing = onlyNoise ? removed >= suspect.least : alike && isOverwhelming(suspect, removed, before, after);
  return { suspect, proposal, removed, before: had / before.samples, convincing };
}

/** The same view and area without the correction; a crop that is the correction is judged against the whole. */
function baselineOf(proposal: Proposal): Proposal | undefined {
  return proposal.steps.length > 0 && (proposal.view || proposal.area) ? { ...proposal, steps: [] } : undefined;
}

/** Gives the trial of any proposal, on the sample or on the whole images. */
export async function trialsOn(
  evidence: Evidence,
  on: 'sample' | 'images',
): Promise<(suspect: Suspect, proposal: Proposal) => Promise<Trial>> {
  const compute =
    on === 'sample'
      ? new Compute({ ...evidence.compute.context, status: onCpu('the sample is small') })
      : evidence.compute;
  const measure = (proposal: Proposal): Promise<Mismatch> =>
    mismatchAfter(compute, evidence[on], correctionOf(proposal));
  const asGiven =
    on === 'sample' ? await mismatchAfter(compute, evidence.sample, { actual: [], reference: [] }) : evidence.mismatch;
  return async (suspect, proposal) => {
    const baseline = baselineOf(proposal);
    return judge(evidence, suspect, proposal, baseline ? await measure(baseline) : asGiven, await measure(proposal));
  };
}

const removal = (removed: number): string =>
  `removes ${removed < 1 && removed > 0.99 ? 'over 99' : Math.round(removed * 100)}% of the error`;

export function withShare(explanation: Explanation, removed: number): Explanation {
  return {
    ...explanation,
    removed,
    summary: explanation.summary.replace(removal(explanation.removed), removal(removed)),
  };
}

export function explanationOf({
  suspect,
  proposal,
  removed,
}: Pick<Trial, 'suspect' | 'proposal' | 'removed'>): Explanation {
  const { finding, hint, parameters } = proposal;
  const summary = `${finding}; undoing that ${removal(removed)}. ${hint}`;
  return { cause: suspect.cause, summary, removed, parameters, steps: correctionOf(proposal) };
}
