// Tries every cause on a pair of one sample type and colour model.

import { setImmediate as yieldThread } from 'node:timers/promises';
import { clamp } from '../model/geometry.ts';
import { channelNames, hasChannel } from '../model/image.ts';
import { definitionOf } from '../model/recipe.ts';
import { bitAlignment } from './causes/bit-alignment.ts';
import { channelOrder } from './causes/channel-order.ts';
import { flip } from './causes/flip.ts';
import { gainOffset } from './causes/gain-offset.ts';
import { matrix } from './causes/matrix.ts';
import { pitch } from './causes/pitch.ts';
import { premultipliedAlpha } from './causes/premultiplied-alpha.ts';
import { range } from './causes/range.ts';
import { rounding } from './causes/rounding.ts';
import { shift } from './causes/shift.ts';
import { siting } from './causes/siting.ts';
import { transfer } from './causes/transfer.ts';
import { unwrittenEdge } from './causes/unwritten-edge.ts';
import type { Evidence } from './evidence.ts';
import { correctionOf, type Proposal, type Suspect } from './suspect.ts';
import { type Trial, trialsOn } from './trial.ts';

/** The most specific first. */
const SUSPECTS: readonly Suspect[] = [
  unwrittenEdge,
  flip,
  channelOrder,
  bitAlignment,
  premultipliedAlpha,
  range,
  matrix,
  transfer,
  rounding,
  siting,
  shift,
  pitch,
  gainOffset,
];

/** No other cause could do noticeably better. */
const SETTLED = 0.999;
/** Another cause is listed if it leaves at most twice what the first leaves, within these shares of the error. */
const RIVAL_MARGIN = [0.002, 0.03] as const;
/** In codes squared: a free gain and offset absorb this much of the rounding of any other cause. */
const ROUNDING_ERROR = 0.6;
/** As a share of the error: the least that they are taken to absorb, and the most. */
const ABSORBED = [0.004, 0.1] as const;

/** Whether `general` fits so much better that the more specific cause must give way. */
function outdoes(general: Trial, specific: Trial, code: number): boolean {
  const absorbed = general.suspect === gainOffset ? clamp((ROUNDING_ERROR * code) / general.before, ...ABSORBED) : 0;
  return 1 - specific.removed > 1.15 * (1 - general.removed) + absorbed + 1e-6;
}

/** Takes trials in order of preference. */
function bestOf(trials: Trial[], code: number): Trial | undefined {
  return trials.find((trial, index) => !trials.slice(index + 1).some((later) => outdoes(later, trial, code)));
}

/** The best trial, then its rivals by the error that they remove. A gain and offset are no rival to what they imitate. */
function rank(trials: Trial[], code: number): Trial[] {
  const best = bestOf(trials, code);
  if (!best) return [];
  const margin = clamp(1 - best.removed, ...RIVAL_MARGIN);
  const rivals = trials.filter(
    (trial) => trial !== best && trial.suspect !== gainOffset && trial.removed >= best.removed - margin,
  );
  return [best, ...rivals.sort((a, b) => b.removed - a.removed).slice(0, 2)];
}

const strongest = (trials: Trial[]): Trial | undefined =>
  trials.find((trial) => trials.every((other) => 1 - trial.removed <= 1.02 * (1 - other.removed) + 1e-6));

/** Where channels pair up by place and not by name, steps that go by the reference's names cannot touch the actual image. */
function suitsActual(proposal: Proposal, { images, info }: Evidence): boolean {
  const byName = channelNames(images.actual).every((name) => hasChannel(info, name));
  return byName || correctionOf(proposal).actual.every((step) => !definitionOf(step).namesChannels);
}

export async function search(evidence: Evidence): Promise<Trial[]> {
  const [onSample, onImages] = [await trialsOn(evidence, 'sample'), await trialsOn(evidence, 'images')];
  const found: Trial[] = [];
  for (const suspect of SUSPECTS) {
    await yieldThread();
    const proposals = (await suspect.propose(evidence)).filter((each) => suitsActual(each, evidence));
    const trials = await Promise.all(proposals.map((each) => (suspect.pointwise ? onSample : onImages)(suspect, each)));
    const trial = strongest(trials.filter(({ convincing }) => convincing));
    if (trial) found.push(trial);
    if (trial && trial.removed >= SETTLED) break;
  }
  // Only the finalists cost a pass over the whole images, but none is reported without one.
  const confirmed: Trial[] = [];
  const finalists = rank(found, evidence.code);
  for (const trial of found.filter((each) => finalists.includes(each))) {
    const whole = trial.suspect.pointwise ? await onImages(trial.suspect, trial.proposal) : trial;
    if (whole.convincing) confirmed.push(whole);
  }
  return rank(confirmed, evidence.code);
}
