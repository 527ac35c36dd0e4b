// The verdict on one pair of images.

import { normsOf } from '../engine/norms.ts';
import { compareDescriptions } from '../model/checks/descriptions.ts';
import { isExact, judge, limitOf } from '../model/checks/judge.ts';
import type { CompareOptions, Limits, Tolerance } from '../model/checks/tolerance.ts';
import { type ChannelFigures, SEVERITY, type Verdict } from '../model/checks/verdict.ts';
import { hasCode, messageOf, UserError } from '../model/errors.ts';
import { checkInside, isEmpty, type Rect, type Size } from '../model/geometry.ts';
import { channelOf, nominalRangeOf, resolveChannel } from '../model/image.ts';
import type { Figure } from '../model/norms.ts';
import type { Image, Plane } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { figuresPlane, readPlane } from '../runtime/planes.ts';
import { maskFor, maskOf, withoutRects } from '../steps/masks.ts';
import { type ImagePair, pairUp } from '../steps/pairing.ts';
import { countChanges, mapChanges, noChanges, type Scope } from './changes.ts';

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
function resolvePlanes(tolerance: Tolerance, { reference, channels }: Scope): Tolerance {
  const planes: Record<string, Limits> = Object.create(null);
  for (const [given, limits] of Object.entries(tolerance.planes ?? {})) {
    const name = resolveChannel(reference, given);
    if (!channels.includes(name))
      throw new UserError('invalid', `Plane ${given} has a tolerance, but is left out of the comparison.`);
    if (Object.keys(limits).some((key) => key in (planes[name] ?? {}))) {
      throw new UserError('invalid', `Plane ${name} is given the same tolerance twice, under two names.`);
    }
    planes[name] = { ...planes[name], ...limits };
  }
  return { ...tolerance, planes };
}

async function ssimOf(compute: Compute, scope: Scope, name: string): Promise<Figure> {
  const [actual, reference] = [channelOf(scope.actual, name), channelOf(scope.reference, name)];
  const mask = scope.mask && (await maskFor(compute, scope.mask, reference));
  const totals = figuresPlane(compute, 2);
  await compute.run('ssim', { actual, reference, range: nominalRangeOf(scope.reference), mask, totals });
  const [sum = 0, windows = 0] = await readPlane(compute, totals);
  return Number.isFinite(sum / windows) ? sum / windows : null;
}

async function pixelsIn(compute: Compute, { reference, mask }: Scope, channels: ChannelFigures[]): Promise<number> {
  if (!mask) return reference.width * reference.height;
  const whole = channels.find(({ subsampling: [x, y] }) => x * y === 1);
  if (whole) return whole.counted;
  const itself = { ...reference, planes: [mask] };
  const [figures] = await normsOf(compute, { actual: itself, reference: itself }, {}, mask);
  return figures?.counted ?? 0;
}

function severityOf(channels: ChannelFigures[]): number {
  const errors = channels.map(({ differing, psnr }) => (differing === 0 ? 0 : psnr === null ? 1 : 10 ** (-psnr / 20)));
  return Math.min(Math.max(...errors, 0), 1);
}

export async function judgeFrame(
  compute: Compute,
  images: ImagePair,
  options: CompareOptions,
  maskImage?: Image,
): Promise<Judged> {
  const { channel, ignoreAlpha, ignore = [], roi, tolerance: given = {} } = options;
  const described = compareDescriptions(images.actual, images.reference, isExact(given));
  const failed = {
    pass: false,
    ...described,
    severity: SEVERITY.mismatch,
    channels: [],
    ...noChanges(0),
    explanations: [],
  };
  let pair: ImagePair;
  try {
    pair = await pairUp(compute, images.actual, images.reference);
  } catch (error) {
    const hasFailed = described.reasons.length > 0 && error instanceof UserError;
    if (!(hasCode(error, 'incomparable') || hasFailed)) throw error;
    return { ...images, verdict: { ...failed, reasons: [messageOf(error), ...described.reasons] } };
  }

  const leftOut = [...ignore, ...(roi ? outside(roi, pair.reference) : [])];
  const givenMask = maskImage && (await maskOf(compute, maskImage, pair.reference));
  const mask = await withoutRects(compute, givenMask, pair.reference, leftOut);
  const channels: ChannelFigures[] = await normsOf(compute, pair, { channel, ignoreAlpha }, mask);
  const scope = { ...pair, mask, channels: channels.map(({ name }) => name) };
  const tolerance = resolvePlanes(given, scope);
  for (const figures of channels) {
    const needed = options.ssim || limitOf(tolerance, figures.name, 'minSsim') !== undefined;
    if (needed) figures.ssim = await ssimOf(compute, scope, figures.name);
  }

  const compared = await pixelsIn(compute, scope, channels);
  const changes = channels.some(({ differing }) => differing > 0)
    ? await mapChanges(compute, scope, tolerance)
    : undefined;
  const found = changes ? await countChanges(compute, changes, compared) : noChanges(compared);
  const reasons = [...described.reasons, ...judge(channels, found.pixels, tolerance)];
  const severity = described.reasons.length > 0 || compared === 0 ? SEVERITY.mismatch : severityOf(channels);
  return {
    ...images,
    scope,
    changes,
    verdict: { ...failed, pass: reasons.length === 0, reasons, severity, channels, ...found },
  };
}
