// The two sides of a comparison, and what is done alike with the verdicts on its frames and on its layers.

import type { Evaluator } from '../engine/evaluator.ts';
import { framesOf } from '../engine/sequence.ts';
import { type FrameFigures, type Mismatch, SEVERITY, type Verdict } from '../model/checks/verdict.ts';
import type { ImageInfo } from '../model/image.ts';
import { type LayerInfo, layersAt } from '../model/layers.ts';
import type { Figure } from '../model/norms.ts';
import { withAxesOf } from '../model/reading.ts';
import type { Recipe } from '../model/recipe.ts';
import type { Image } from '../runtime/addon.ts';
import { together } from '../runtime/compute.ts';
import type { Judged } from './frame.ts';

/** An image. With its recipe, it is the first of all the frames that the recipe stands for. */
export interface Operand {
  image: Image;
  recipe?: Recipe | undefined;
}

export interface Operands {
  actual: Operand;
  reference: Operand;
  mask?: Image | undefined;
}

export const frameCount = ({ image, recipe }: Operand): number => (recipe ? framesOf(recipe.source, image) : 1);

/** Whether it stands for just one of its file's layers: it names that, takes one plane of it, or is only an image. */
export const namesLayer = ({ image, recipe }: Pick<Operand, 'recipe'> & { image: ImageInfo }): boolean =>
  image.file?.layers !== undefined &&
  (!recipe || recipe.source.layer !== undefined || recipe.steps.some(({ op }) => op === 'plane'));

/** The layers that a side stands for, if it names none. */
export const layersOf = ({ image, recipe }: Operand): LayerInfo[] =>
  layersAt(image.file?.layers ?? [], recipe?.source.frame);

/** Reads an array again where its axes were chosen otherwise than those of its like on the other side. */
export async function withLikeAxes(evaluator: Evaluator, operands: Operands): Promise<Operands> {
  const like = async (ours: Operand, theirs: Operand, leads: boolean): Promise<Operand> => {
    const [{ recipe }, other] = [ours, theirs.recipe?.source ?? theirs.image.file];
    const source = recipe && other && withAxesOf(recipe.source, ours.image, other, theirs.image, leads);
    if (!source || source === recipe.source) return ours;
    return { recipe: { ...recipe, source }, image: await evaluator.evaluate({ ...recipe, source }) };
  };
  const { actual, reference } = operands;
  const both = await together([like(actual, reference, false), like(reference, actual, true)]);
  return { ...operands, actual: both[0], reference: both[1] };
}

/** Greater is worse, and any failure is worse than any pass. */
export const rankOf = ({ severity, pass }: Pick<Verdict, 'severity' | 'pass'>): number =>
  severity + (pass ? 0 : SEVERITY.unreadable);

export function frameFigures({ pass, channels, pixels }: Pick<Verdict, 'pass' | 'channels' | 'pixels'>): FrameFigures {
  const extreme = (pick: typeof Math.min, figures: Figure[]): Figure =>
    figures.length === 0 || figures.includes(null) ? null : pick(...(figures as number[]));
  const psnr = extreme(
    Math.min,
    channels.map((channel) => channel.psnr),
  );
  const maxAbs = extreme(
    Math.max,
    channels.map((channel) => channel.maxAbs),
  );
  return { pass, psnr, maxAbs, changed: pixels.changed };
}

export function withFaults(judged: Judged, faults: Mismatch[]): Judged {
  if (faults.length === 0) return judged;
  const reasons = [...faults.map(({ text }) => text), ...judged.verdict.reasons];
  const mismatch = faults[0]?.subject;
  return { ...judged, verdict: { ...judged.verdict, pass: false, reasons, mismatch, severity: SEVERITY.mismatch } };
}
