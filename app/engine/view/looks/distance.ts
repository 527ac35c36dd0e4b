import type { KindLook } from './kind.ts';
import { magnitudeLevels } from './levels.ts';

export const distanceLook: KindLook = {
  levels: async (viewing) => ({ colourMap: 'perceptual', ...(await magnitudeLevels(viewing, viewing.channels)) }),
  stage: async ({ display }, job) => ({ ...job, contour: display.contour ?? true }),
};
