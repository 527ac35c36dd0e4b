import { legalCodes } from '../../model/colour.ts';
import { depthOf, nominalRangeOf } from '../../model/image.ts';
import { type ImageStep, step } from '../../model/steps.ts';
import type { CurveName } from '../../model/transfer.ts';
import { transferName } from '../../model/transfer.ts';
import { colourNames } from '../affine.ts';
import type { Evidence } from '../evidence.ts';
import { eitherWay, type Proposal, rounded, type Suspect, type Wording } from '../suspect.ts';

const USUAL_GAMMAS = [2.2, 2.4, 1.8, 2];
/** Any two tones can be joined by some gamma. */
const LEAST_TONES = 4;

type Direction = 'encode' | 'decode';
const opposite = (direction: Direction): Direction => (direction === 'encode' ? 'decode' : 'encode');
const curveStep = (curve: CurveName, direction: Direction): ImageStep => step('transfer', { curve, direction });

/** The power that takes the reference's mid-tones to the actual ones, by least squares weighted back to sample values. */
function fitPower({ colours, info }: Evidence): number | undefined {
  const limited = 'range' in info.meaning && info.meaning.range === 'limited';
  const [black, white] = limited ? legalCodes('luma', depthOf(info)) : [0, nominalRangeOf(info)[1]];
  let [products, squares] = [0, 0];
  const tones = new Set<number>();
  for (const { actual, reference } of colours.filter(({ name }) => name !== 'cb' && name !== 'cr')) {
    for (let i = 0; i < actual.length; i += actual.length > 1000 ? 3 : 1) {
      const a = ((actual[i] as number) - black) / (white - black);
      const r = ((reference[i] as number) - black) / (white - black);
      if (!(a > 0.02 && a < 1 && r > 0.02 && r < 1)) continue;
      const weight = Math.min(a, r) ** 2;
      products += weight * Math.log(a) * Math.log(r);
      squares += weight * Math.log(r) ** 2;
      if (tones.size < LEAST_TONES) tones.add(Math.floor(r * 64));
    }
  }
  return tones.size >= LEAST_TONES ? products / squares : undefined;
}

function applied(curve: CurveName, direction: Direction): Proposal[] {
  const name = typeof curve === 'number' ? `A gamma of ${curve}` : `The ${transferName(curve)} curve`;
  const wording: Wording = {
    finding: `${name} makes it ${direction === 'decode' ? 'darker' : 'lighter'}`,
    hint:
      direction === 'decode'
        ? 'Linear light that was never encoded, or was decoded twice, does this.'
        : 'Taking encoded values for linear light, and so encoding twice, does this.',
    parameters: { curve, direction },
  };
  return eitherWay(wording, [curveStep(curve, direction)], [curveStep(curve, opposite(direction))]);
}

function exchanged(expected: CurveName, used: CurveName): Proposal {
  const label = (curve: CurveName): string => (typeof curve === 'number' ? `gamma ${curve}` : transferName(curve));
  return {
    side: 'reference',
    steps: [curveStep(expected, 'decode'), curveStep(used, 'encode')],
    finding: `Encoded with ${label(used)} where the reference has ${label(expected)}`,
    hint: 'Taking one curve for the other does this, mostly in the shadows.',
    parameters: { expected, used },
  };
}

function proposalsFor(power: number): Proposal[] {
  const direction = power > 1 ? 'decode' : 'encode';
  const fitted = Math.max(power, 1 / power);
  if (!(fitted < 10)) return [];
  const usual = USUAL_GAMMAS.filter((gamma) => Math.abs(fitted / gamma - 1) < 0.03);
  const curves: CurveName[] = fitted > 1.5 && fitted < 2.6 ? ['srgb', 'bt709', ...usual] : [];
  if (fitted > 1.015) curves.push(rounded(fitted, 2));
  return curves.flatMap((curve) => applied(curve, direction));
}

export const transfer: Suspect = {
  cause: 'transfer',
  pointwise: true,
  least: 0.6,
  propose(evidence) {
    const power = fitPower(evidence);
    if (power === undefined) return [];
    const proposals = proposalsFor(power);
    if (Math.abs(power - 1) < 0.05) {
      // Through linear light, which integers are too coarse for.
      const { type } = evidence.info.planes[0] as Evidence['info']['planes'][number];
      const depth = depthOf(evidence.info);
      const [into, back] = [step('convert', { type: 'f32', depth }), step('convert', { type, depth })];
      for (const proposal of [exchanged('srgb', 2.2), exchanged(2.2, 'srgb')]) {
        proposals.push(evidence.code ? { ...proposal, steps: [into, ...proposal.steps, back] } : proposal);
      }
    }
    if (evidence.info.meaning.model !== 'ycbcr' || !colourNames(evidence.info)) return proposals;
    // A curve applied to RGB changes chroma as well.
    return [...proposals, ...proposals.map((proposal) => ({ ...proposal, view: [step('rgb', {})] }))];
  },
};
