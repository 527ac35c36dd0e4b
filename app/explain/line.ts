// Mistakes that are a gain and an offset on each channel.
import { colourChannelNames, type ImageInfo } from '../model/image.ts';
import { type ImageStep, step } from '../model/steps.ts';

export interface Line {
  gain: number;
  offset: number;
}

export const inverse = ({ gain, offset }: Line): Line => ({ gain: 1 / gain, offset: -offset / gain });

/** Applies a line to each channel but alpha. */
export function lineStep(image: ImageInfo, lineFor: (name: string) => Line): ImageStep {
  const channels = colourChannelNames(image).map((name) => {
    const { gain, offset } = lineFor(name);
    return { name, from: [name], gains: [gain], offset };
  });
  return step('mix', { channels });
}
