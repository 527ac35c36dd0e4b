// The verdict on one pair of images.

import { normsOf } from '../engine/norms.ts';
import { alphasDiffer, compareDescriptions, type Mismatches, whitesDiffer } from '../model/checks/descriptions.ts';
import { isExact, judge, limitOf } from '../model/checks/judge.ts';
import type { CompareOptions, Limits, Tolerance } from '../model/checks/tolerance.ts';
import { type ChannelFigures, SEVERITY, type Verdict } from '../model/checks/verdict.ts';
import { hasCode, messageOf, UserError } from '../model/errors.ts';
import { checkInside, isEmpty, type Rect, type Size } from '../model/geometry.ts';
import { ALPHA, channelOf, depthOf, hasChannel, nominalRangeOf, resolveChannel } from '../model/image.ts';
import type { Figure } from '../model/norms.ts';
import { distinctNotes, type Note, note } from '../model/notes.ts';
import { step } from '../model/steps.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { figuresPlane, readPlane } from '../runtime/planes.ts';
import { maskFor, maskOf, withoutRects } from '../steps/masks.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';
import { applySteps } from '../steps/run.ts';
import { type Changes, countChanges, mapChanges, noChanges, type Scope } from './changes.ts';
import { perceive, type Reading, readingsOf } from './perception.ts';

/** A verdict, and the images that it is about. They belong to the `Compute` that made it. */
export interface Judged extends ImagePair {
  verdict: Verdict;
  /** Absent where sizes or channels differ. */
  scope?: Scope;
  /** Absent where no sample differs. */
  changes?: Plane | undefined;
}

function outside(roi: Rect, size: Size): Rect[] {
  checkInside('The ROI', roi, size);
  const [right, bottom] = [roi.x + roi.width, roi.y + roi.height];
  return [
    { x: 0, y: 0, width: size.width, height: roi.y },
    { x: 0, y: bottom, width: size.width, height: size.height - bottom },
    { x: 0, y: roi.y, width: roi.x, height: roi.height },
    { x: right, y: roi.y, width: size.width - right, height: roi.height },
  ].filter((rect) => !isEmpty(rect));
}

/** Keys the limits of single planes by exact name. One that would apply to nothing is a mistake. */
export function resolvePlanes(
  tolerance: Tolerance,
  { reference, channels }: Pick<Scope, 'reference' | 'channels'>,
): Tolerance {
  const planes: Record<string, Limits> = Object.create(null);
  for (const [given, limits] of Object.entries(tolerance.planes ?? {})) {
    const name = resolveChannel(reference, given);
    if (!channels.includes(name))
      throw new UserError('invalid', `Plane ${given} has a tolerance, but is left out of the comparison.`, {
        setting: 'tolerance',
      });
    if (Object.keys(limits).some((key) => key in (planes[name] ?? {}))) {
      throw new UserError('invalid', `Plane ${name} is given the same tolerance twice, under two names.`, {
        setting: 'tolerance',
      });
    }
    planes[name] = { ...planes[name], ...limits };
  }
  return { ...tolerance, planes };
}

type MaskedPair = ImagePair & Pick<Scope, 'mask'>;

async function ssimOf(compute: Compute, scope: MaskedPair, name: string): Promise<Figure> {
  const [actual, reference] = [channelOf(scope.actual, name), channelOf(scope.reference, name)];
  const mask = scope.mask && (await maskFor(compute, scope.mask, reference));
  const totals = figuresPlane(compute, 2);
  await compute.run('ssim', { actual, reference, range: nominalRangeOf(scope.reference), mask, totals });
  const [sum = 0, windows = 0] = await readPlane(compute, totals);
  return Number.isFinite(sum / windows) ? sum / windows : null;
}

/** Enters SSIM in the figures of each pair, where it is asked for or limited. `tolerance.planes` must be resolved. */
export async function addSsim(
  compute: Compute,
  figures: readonly ChannelFigures[][],
  pairAt: (index: number) => MaskedPair,
  { ssim, tolerance = {} }: CompareOptions,
): Promise<void> {
  const isLimited = (name: string): boolean =>
    (limitOf(tolerance, name, 'minSsim') ?? limitOf(tolerance, name, 'minMeanSsim')) !== undefined;
  const places = (figures[0] ?? []).flatMap(({ name }, place) => (ssim || isLimited(name) ? [place] : []));
  for (const [index, channels] of places.length > 0 ? figures.entries() : []) {
    const pair = pairAt(index);
    for (const channel of places.map((place) => channels[place] as ChannelFigures))
      channel.ssim = await ssimOf(compute, pair, channel.name);
  }
}

export async function pixelsIn(
  compute: Compute,
  reference: Image,
  mask: Plane | undefined,
  channels: ChannelFigures[],
): Promise<number> {
  if (!mask) return reference.width * reference.height;
  const whole = channels.find(({ subsampling: [x, y] }) => x * y === 1);
  if (whole) return whole.counted;
  const itself = { ...reference, planes: [mask] };
  const [figures] = await normsOf(compute, { actual: itself, reference: itself }, {}, mask);
  return figures?.counted ?? 0;
}

export function severityOf(channels: ChannelFigures[]): number {
  const errors = channels.map(({ differing, psnr }) => (differing === 0 ? 0 : psnr === null ? 1 : 10 ** (-psnr / 20)));
  return Math.min(Math.max(...errors, 0), 1);
}

/** The pair in one layout, in which equal samples are equal colours. */
async function inEffect(compute: Compute, { actual, reference }: ImagePair): Promise<ImagePair> {
  const pair = await pairUp(compute, actual, reference);
  const straight = actual.meaning.alpha === 'premultiplied' ? 'reference' : 'actual';
  if (alphasDiffer(actual, reference) && hasChannel(pair[straight], ALPHA)) {
    pair[straight] = await applySteps(compute, pair[straight], [step('premultiply', {})]);
  }
  if (!whitesDiffer(actual, reference)) return pair;
  const white = nominalRangeOf(pair.reference)[1];
  const gain = white / nominalRangeOf(pair.actual)[1];
  const scaled = await applySteps(compute, pair.actual, [step('convert', { type: 'f32', gain })]);
  return {
    actual: { ...scaled, meaning: { ...pair.actual.meaning, depth: depthOf(pair.reference), white } },
    reference: await applySteps(compute, pair.reference, [step('convert', { type: 'f32' })]),
  };
}

/** Each once. Of those on an assumed coding, the one that names the most guesses stands for all. */
function notesOf(all: readonly Note[]): Note[] {
  const guesses = (each: Note): number => (each.code === 'assumed-coding' ? each.facts.facts.length : 0);
  const [fullest] = all.toSorted((a, b) => guesses(b) - guesses(a));
  return distinctNotes(all.filter((each) => guesses(each) === 0 || each === fullest));
}

interface Finding {
  found: Changes;
  reasons: string[];
  notes: readonly Note[];
  changes?: Plane;
}

const READINGS = {
  encoded: { words: 'encoded for display', other: 'linear' },
  linear: { words: 'linear light', other: 'srgb' },
} as const;

/** Under a perceptual threshold, the finding of the first reading that fails. */
async function find(
  compute: Compute,
  scope: Scope,
  channels: ChannelFigures[],
  tolerance: Tolerance,
): Promise<Finding> {
  if (channels.every(({ differing }) => differing === 0)) {
    const found = noChanges(scope.compared);
    return { found, reasons: judge(channels, found, tolerance), notes: [] };
  }
  const under = async (reading?: Reading): Promise<Finding> => {
    const changes = await mapChanges(compute, scope);
    const { shifts = [], notes = [] } = reading ? await perceive(compute, scope, changes, tolerance, reading) : {};
    const found = { ...(await countChanges(compute, changes, scope.compared)), shifts };
    return { found, reasons: judge(channels, found, tolerance), notes, changes };
  };
  if (tolerance.perceptual === undefined) return under();
  const readings = readingsOf(scope);
  const findings = await together(readings.map(under));
  const failing = findings.findIndex(({ reasons }) => reasons.length > 0);
  const finding = findings[Math.max(failing, 0)] as Finding;
  if (failing < 0 || findings.every(({ reasons }) => reasons.length > 0)) return finding;
  const { words, other } = READINGS[readings[failing] as Reading];
  const text = `Nothing settles what the samples mean, and they fail only if they are ${words}.`;
  const remedy = { kind: 'assume', settings: { transfer: other } } as const;
  return { ...finding, notes: [...finding.notes, note('assumed', text, {}, [remedy])] };
}

const notesOn = (described: Mismatches, { actual, reference }: ImagePair, more: readonly Note[] = []): Note[] =>
  notesOf([...described.notes, ...actual.notes, ...reference.notes, ...more]);

/** A pair that is ready to be measured. */
export interface Setting {
  pair: ImagePair;
  mask: Plane | undefined;
  described: Mismatches;
}

/** Gives the verdict at once where the images cannot be compared. */
export async function settingOf(
  compute: Compute,
  images: ImagePair,
  { ignore = [], roi, tolerance = {} }: CompareOptions,
  maskImage?: Image,
): Promise<Setting | Judged> {
  const described = compareDescriptions(images.actual, images.reference, isExact(tolerance));
  let pair: ImagePair;
  try {
    pair = await inEffect(compute, images);
  } catch (error) {
    const hasFailed = described.reasons.length > 0 && hasCode(error, 'unsuitable-image');
    if (!(hasCode(error, 'incomparable') || hasFailed)) throw error;
    const reasons = [messageOf(error), ...described.reasons.map(({ text }) => text)];
    const mismatch = hasCode(error, 'incomparable') ? error.facts.subject : described.reasons[0]?.subject;
    const verdict = { pass: false, reasons, mismatch, notes: notesOn(described, images), severity: SEVERITY.mismatch };
    return { ...images, verdict: { ...verdict, channels: [], ...noChanges(0), explanations: [] } };
  }

  const leftOut = [...ignore, ...(roi ? outside(roi, pair.reference) : [])];
  const givenMask = maskImage && (await maskOf(compute, maskImage, pair.reference));
  return { pair, described, mask: await withoutRects(compute, givenMask, pair.reference, leftOut) };
}

export async function judgeFrame(
  compute: Compute,
  images: ImagePair,
  options: CompareOptions,
  maskImage?: Image,
): Promise<Judged> {
  const setting = await settingOf(compute, images, options, maskImage);
  if ('verdict' in setting) return setting;
  const { pair, mask, described } = setting;
  const { channel, ignoreAlpha, tolerance: given = {} } = options;
  const channels: ChannelFigures[] = await normsOf(compute, pair, { channel, ignoreAlpha }, mask);
  const compared = await pixelsIn(compute, pair.reference, mask, channels);
  const scope = { ...pair, mask, compared, channels: channels.map(({ name }) => name) };
  const tolerance = resolvePlanes(given, scope);
  await addSsim(compute, [channels], () => scope, { ...options, tolerance });

  const { found, changes, ...finding } = await find(compute, scope, channels, tolerance);
  const reasons = [...described.reasons.map(({ text }) => text), ...finding.reasons];
  const mismatch = described.reasons[0]?.subject;
  const severity = described.reasons.length > 0 || compared === 0 ? SEVERITY.mismatch : severityOf(channels);
  const verdict = {
    pass: reasons.length === 0,
    reasons,
    mismatch,
    notes: notesOn(described, pair, finding.notes),
    severity,
  };
  return { ...images, scope, changes, verdict: { ...verdict, channels, ...found, explanations: [] } };
}
