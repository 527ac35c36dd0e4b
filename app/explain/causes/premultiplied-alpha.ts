import { ALPHA, hasChannel } from '../../model/image.ts';
import { step } from '../../model/steps.ts';
import { SIDES, type Suspect } from '../suspect.ts';

const FINDINGS = {
  reference: 'Colour is multiplied by alpha once more than in the reference',
  actual: 'Colour is multiplied by alpha once less than in the reference',
};

export const premultipliedAlpha: Suspect = {
  cause: 'premultiplied-alpha',
  pointwise: true,
  least: 0.6,
  propose: ({ images, info }) =>
    SIDES.filter((side) => hasChannel(images[side], ALPHA)).flatMap((side) => ({
      ...(info.meaning.model === 'ycbcr' && { view: [step('rgb', {})] }),
      side,
      steps: [step('premultiply', {})],
      finding: FINDINGS[side],
      hint: 'Mixing up straight and premultiplied alpha does this.',
      parameters: { premultiplied: side === 'actual' ? 'reference' : 'actual' },
    })),
};
