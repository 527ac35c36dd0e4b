// What every cause gives to the search.
import type { Cause, Correction, Explanation } from '../model/corrections.ts';
import type { Rect } from '../model/geometry.ts';
import { type ImageStep, step } from '../model/steps.ts';
import type { Evidence } from './evidence.ts';

export type Side = keyof Correction;
export const SIDES: readonly Side[] = ['reference', 'actual'];
export const otherSide = (side: Side): Side => (side === 'actual' ? 'reference' : 'actual');

export interface Wording {
  /** What happened to the actual image, as the start of a sentence. */
  finding: string;
  /** A sentence on what usually does that. */
  hint: string;
  parameters: Explanation['parameters'];
}

/** One fitted mistake. Both images get `view`, then one gets `steps`, then both are cropped to `area`. */
export interface Proposal extends Wording {
  view?: ImageStep[];
  side: Side;
  steps: ImageStep[];
  area?: Rect;
}

export interface Suspect {
  cause: Cause;
  /** Its steps work on the sample as they do on the whole image, so they are tried there first. */
  pointwise: boolean;
  /** The least share of the error that is convincing when what remains is only noise. */
  least: number;
  /** Of proposals that fit equally well, the first is taken. */
  propose(evidence: Evidence): Proposal[] | Promise<Proposal[]>;
}

export function correctionOf({ view = [], side, steps, area }: Proposal): Correction {
  const crop = area ? [step('crop', { rect: area })] : [];
  const stepsFor = (which: Side): ImageStep[] => [...view, ...(which === side ? steps : []), ...crop];
  return { actual: stepsFor('actual'), reference: stepsFor('reference') };
}

/** The mistake repeated on the reference, or undone on the actual image: either may have lost what the other has. */
export function eitherWay(wording: Wording, repeat: ImageStep[], undo: ImageStep[]): Proposal[] {
  return [
    { ...wording, side: 'reference', steps: repeat },
    { ...wording, side: 'actual', steps: undo },
  ];
}

export const rounded = (value: number, digits: number): number => Number(value.toFixed(digits)) + 0;
export const signed = (value: number, digits: number): string => (value < 0 ? '' : '+') + value.toFixed(digits);
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first item with the least cost. */
export function leastBy<T>(items: readonly T[], cost: (item: T) => number): T | undefined {
  let best: { item: T; cost: number } | undefined;
  for (const item of items) {
    const value = cost(item);
    if (value < (best?.cost ?? Infinity)) best = { item, cost: value };
  }
  return best?.item;
}
