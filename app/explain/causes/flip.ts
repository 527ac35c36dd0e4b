import { step } from '../../model/steps.ts';
import type { Suspect } from '../suspect.ts';

const FLIPS = [
  ['vertical', 'Upside down', 'Rows stored bottom-up, as OpenGL and BMP do, cause this.'],
  ['horizontal', 'Mirrored left to right', 'A reversed x axis, or a front camera, does this.'],
  ['both', 'Turned by 180 degrees', 'Reversing both axes, or ignoring an orientation tag, does this.'],
] as const;

export const flip: Suspect = {
  cause: 'flip',
  pointwise: true,
  least: 0.75,
  propose: () =>
    FLIPS.map(([axis, finding, hint]) => ({
      side: 'actual',
      steps: [step('flip', { axis })],
      finding,
      hint,
      parameters: { axis },
    })),
};
