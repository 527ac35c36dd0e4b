import { legalCodes, type RangeName } from '../../model/colour.ts';
import { depthOf, nominalRangeOf, sampleTypeOf } from '../../model/image.ts';
import { isSigned } from '../../model/samples.ts';
import { type AffineMistake, bestAffine, colourNames, matrixLabel, roundTrip } from '../affine.ts';
import type { Evidence } from '../evidence.ts';
import { inverse, type Line, lineStep } from '../line.ts';
import { eitherWay, type Proposal, type Suspect, type Wording } from '../suspect.ts';

const WORDINGS: Record<RangeName, Wording> = {
  limited: {
    finding: 'Levels are squeezed from full range into limited range',
    hint: 'Reading limited-range video as full range, or limiting it twice, does this.',
    parameters: { levels: 'limited' },
  },
  full: {
    finding: 'Levels are stretched from limited range to full range',
    hint: 'Reading full-range data as limited range, or expanding it twice, does this.',
    parameters: { levels: 'full' },
  },
};

/** From full range to limited. Beyond 8 bits, programs either shift the 8-bit levels up or scale them. */
function squeezes({ info, colours }: Evidence): Line[] {
  const white = nominalRangeOf(info)[1];
  const depth = depthOf(info);
  const kinds = colours.length === 1 ? (['luma', 'chroma'] as const) : (['luma'] as const);
  return kinds.flatMap((kind) => {
    const scaled = legalCodes(kind, undefined).map((level) => level * white);
    return [scaled, ...(depth && depth > 8 ? [legalCodes(kind, depth)] : [])].map(([low = 0, high = 0]) => {
      const gain = (high - low) / white;
      return { gain, offset: kind === 'luma' ? low : ((low + high) / 2) * (1 - gain) };
    });
  });
}

/** Every channel alike, as when RGB or a single plane is rescaled. */
function ofLevels(evidence: Evidence): Proposal[] {
  const { info, images, saturate } = evidence;
  if (info.meaning.model === 'ycbcr') return [];
  return squeezes(evidence).flatMap((squeeze) =>
    [squeeze, inverse(squeeze)].flatMap((line) =>
      eitherWay(
        WORDINGS[line === squeeze ? 'limited' : 'full'],
        [lineStep(images.reference, () => line), ...saturate],
        [lineStep(images.actual, () => inverse(line)), ...saturate],
      ),
    ),
  );
}

/** Luma and chroma have different swings, and the matrix is often wrong as well. */
function ofCoding(evidence: Evidence): Proposal[] {
  const { info } = evidence;
  if (!colourNames(info)) return [];
  const matrices = [
    ['bt601', 'bt601'],
    ['bt709', 'bt709'],
    ['bt601', 'bt709'],
    ['bt709', 'bt601'],
  ] as const;
  const mistakes = matrices.flatMap(([expected, used]) =>
    (['limited', 'full'] as const).map((levels): AffineMistake => {
      const other = levels === 'full' ? 'limited' : 'full';
      const [first, second] = info.meaning.model === 'rgb' ? ([levels, other] as const) : ([other, levels] as const);
      const out = { matrix: expected, range: first } as const;
      const back = { matrix: used, range: second } as const;
      const { finding, hint, parameters } = WORDINGS[levels];
      const wording =
        expected === used
          ? { finding, parameters }
          : {
              finding: `${finding}, and the matrix is ${matrixLabel(used)} instead of ${matrixLabel(expected)}`,
              parameters: { ...parameters, expected, used },
            };
      return { ...wording, hint, reference: roundTrip(info, out, back), actual: roundTrip(info, back, out) };
    }),
  );
  return bestAffine(evidence, mistakes);
}

/** Squeezed levels leave no pure white, so a page that keeps its white was only greyed in part. */
function keepsWhite({ colours, info }: Evidence): boolean {
  const white = nominalRangeOf(info)[1];
  return colours.every(({ actual }) => actual.filter((value) => value === white).length > actual.length / 20);
}

export const range: Suspect = {
  cause: 'range',
  pointwise: true,
  least: 0.6,
  propose(evidence) {
    const { info } = evidence;
    if (isSigned(sampleTypeOf(info)) || (depthOf(info) ?? 8) < 8) return [];
    const proposals = [...ofLevels(evidence), ...ofCoding(evidence)];
    return keepsWhite(evidence) ? proposals.filter(({ parameters }) => parameters.levels === 'full') : proposals;
  },
};
