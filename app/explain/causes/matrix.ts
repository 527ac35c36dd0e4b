import { bestAffine, colourNames, matrixLabel, roundTrip } from '../affine.ts';
import type { Suspect } from '../suspect.ts';

const MATRICES = ['bt601', 'bt709', 'bt2020'] as const;

export const matrix: Suspect = {
  cause: 'matrix',
  pointwise: true,
  least: 0.2,
  propose(evidence) {
    const { info } = evidence;
    if (!colourNames(info)) return [];
    const coded = info.meaning.model === 'ycbcr';
    const range = info.meaning.model === 'ycbcr' ? info.meaning.range : 'limited';
    const mistakes = MATRICES.flatMap((expected) =>
      MATRICES.filter((used) => used !== expected).map((used) => ({
        reference: roundTrip(info, { matrix: expected, range }, { matrix: used, range }),
        actual: roundTrip(info, { matrix: used, range }, { matrix: expected, range }),
        finding: coded
          ? `Encoded with ${matrixLabel(used)} where the reference has ${matrixLabel(expected)}`
          : `${matrixLabel(expected)} colour was decoded as ${matrixLabel(used)}`,
        hint: "Programs that assume different matrices for untagged Y'CbCr do this.",
        parameters: { expected, used },
      })),
    );
    return bestAffine(evidence, mistakes);
  },
};
