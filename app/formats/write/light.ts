// The conversions that let a picture look the same in a format that stores light in another way. Each leaves a note.

import { depthOf, type ImageInfo, nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { hasInks, hasOwnGamut, needsManaging } from '../../model/light.ts';
import { isGuessed, statedKind } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import type { Remedy } from '../../model/remedies.ts';
import { fullDepth, isFloat, isSigned } from '../../model/samples.ts';
import { describeToning } from '../../model/steps/tone.ts';
import { step } from '../../model/steps.ts';
import { type CurveName, isBt2100, REFERENCE_WHITE_NITS, transferName } from '../../model/transfer.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { applyStep, applySteps } from '../../steps/run.ts';
import type { Keeping } from '../output.ts';
import { type Capacity, rgbDepthFor } from './capacities.ts';
import { describeClipping, rangeBeyondNominal } from './clipping.ts';
import { statedLight } from './statements.ts';

export const noted = (image: Image, text: string, remedies: readonly Remedy[] = []): Image => ({
  ...image,
  notes: [...image.notes, note('converted', text, {}, remedies)],
});

/** Whether the image states one kind of alpha, and the format defines the other. */
export function alphaClashes(image: ImageInfo, { alpha: wanted = 'either' }: Keeping): boolean {
  const { alpha } = statedLight(image);
  return alpha !== undefined && wanted !== 'either' && alpha !== wanted && image.meaning.model !== 'ycbcr';
}

export async function withAlphaOf(compute: Compute, image: Image, keeping: Keeping): Promise<Image> {
  if (!alphaClashes(image, keeping)) return image;
  const undo = keeping.alpha === 'straight';
  return noted(
    await applyStep(compute, image, step('premultiply', { undo })),
    undo
      ? `The premultiplied colours were divided by alpha, as ${keeping.label} has straight alpha.`
      : `The colours were premultiplied by alpha, as ${keeping.label} defines, so those of transparent pixels are lost.`,
  );
}

export async function fromYcbcr(compute: Compute, image: Image, label: string, asFloats: boolean): Promise<Image> {
  const depth = asFloats ? 'float' : rgbDepthFor(image);
  const rgb = noted(
    await applyStep(compute, image, step('rgb', { depth })),
    `The stored Y'CbCr became RGB${asFloats ? '' : ` of ${depth} bits`}, as Y'CbCr is not written to ${label}.`,
  );
  const { transfer } = image.meaning;
  if (asFloats || !isBt2100(transfer)) return rgb;
  return noted(rgb, `The codes are still ${transferName(transfer)}, which many programs show washed out.`, [
    WITH_SHOULDER,
  ]);
}

const isPicture = ({ meaning }: ImageInfo): boolean =>
  statedKind(meaning) === 'colour' && (meaning.model === 'rgb' || meaning.model === 'grey');

/** Whether floats are known to run from black at 0 to white at 1, and how. Others may be any quantity. */
export function isFloatPicture(image: ImageInfo): boolean {
  const isKnown = image.meaning.transfer === 'linear' || statedLight(image).transfer !== undefined;
  return isPicture(image) && isKnown && isFloat(sampleTypeOf(image)) && depthOf(image) === undefined;
}

const STRAIGHT = step('premultiply', { undo: true });

/** No format takes inks. PQ and HLG stay where it can name them or hold their light, or where their codes need no change. */
export function needsSrgb(image: ImageInfo, { records, types }: Capacity): boolean {
  const mustChange = image.meaning.model === 'ycbcr' || isFloat(sampleTypeOf(image));
  const losesCurve = isBt2100(image.meaning.transfer) && !records.includes('transfer') && !types.includes('f32');
  return hasInks(image) || (mustChange && losesCurve && needsManaging(image));
}

const WITH_SHOULDER: Remedy = { kind: 'add-step', step: step('tone', { tone: 'shoulder' }) };

export const toSrgb = (compute: Compute, image: Image): Promise<Image> => applyStep(compute, image, step('tone', {}));

export async function toCodes(compute: Compute, given: Image, keeping: Keeping): Promise<Image> {
  const image = await withAlphaOf(compute, given, keeping);
  const clipping = await describeClipping(compute, image);
  if (image.meaning.transfer !== 'linear') {
    const codes = await applyStep(compute, image, step('convert', { type: 'u16', rescale: true }));
    return noted(codes, `The floats were rounded to 16 bits, as ${keeping.label} has no floats. ${clipping}`);
  }
  const lost = hasOwnGamut(image.meaning)
    ? `Light above white and colours outside sRGB, if any, were clipped.`
    : clipping;
  const done = `${describeToning(step('tone', {}), image)}, as ${keeping.label} has no floats. ${lost}`;
  const hasHighlights = ((await rangeBeyondNominal(compute, image))?.[1] ?? 0) > 1;
  return noted({ ...(await toSrgb(compute, image)), notes: image.notes }, done, hasHighlights ? [WITH_SHOULDER] : []);
}

/** The curve that gives linear light of these codes. Grey that states none is as likely depth or sensor counts. */
export function curveOfCodes(image: ImageInfo): CurveName | 'linear' | undefined {
  const { meaning } = image;
  const { transfer = 'srgb' } = meaning;
  const isKnown = meaning.model !== 'grey' || (meaning.transfer && !isGuessed(meaning, 'transfer') && !meaning.range);
  const areCodes = !isFloat(sampleTypeOf(image)) && !isSigned(sampleTypeOf(image));
  const isColour = statedKind(meaning) === 'colour' && meaning.model !== 'data';
  return isColour && areCodes && isKnown ? transfer : undefined;
}

/** A curve applies to straight colours. */
export async function toLinear(
  compute: Compute,
  image: Image,
  curve: CurveName | 'linear',
  label: string,
): Promise<Image> {
  const floats = step('convert', { type: 'f32', rescale: true });
  if (curve === 'linear') return noted(await applyStep(compute, image, floats), `The codes became floats from 0 to 1.`);
  const straighten = statedLight(image).alpha === 'premultiplied' ? [STRAIGHT] : [];
  return noted(
    await applySteps(compute, image, [floats, ...straighten, step('transfer', { curve, direction: 'decode' })]),
    `The codes were decoded from ${transferName(curve)} to floats ${isBt2100(curve) ? `whose 1 is ${REFERENCE_WHITE_NITS} nits` : 'from 0 to 1'}, as ${label} holds linear light.`,
  );
}

/** Shallow codes would look black in a format that cannot say where white is, and nothing is lost by stretching them. */
export async function withFullWhite(compute: Compute, image: Image, label: string): Promise<Image> {
  const type = sampleTypeOf(image);
  const isShallow = image.meaning.white !== undefined || (depthOf(image) ?? 8) < 8;
  if (isFloat(type) || !isShallow) return image;
  const what = depthOf(image) === 1 ? "The mask's ones" : `The code ${nominalRangeOf(image)[1]}`;
  const stretched = await applyStep(compute, image, step('convert', { type, depth: fullDepth(type), rescale: true }));
  return noted(stretched, `${what} became ${nominalRangeOf(stretched)[1]}, which is white in ${label}.`);
}
