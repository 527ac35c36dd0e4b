// Labels, and the colours in which they show.
import type { Triple } from './colour.ts';
import { INVALID_COLOUR, oklchColour } from './colour-maps.ts';
import { channelNames, hasChannel, type ImageInfo, RGB, sampleTypeOf } from './image.ts';

/** It has an id, or is stored as a colour, or both where a palette gives the colour. */
export interface Label {
  id?: number | undefined;
  colour?: Triple;
  pixels: number;
}

/** A prime, so that ids which step by 10, 256 or 1000 do not meet. */
export const LABEL_COLOURS = 251;
export const BACKGROUND_COLOUR: Triple = [30, 32, 35];
const GOLDEN_ANGLE = 137.508;
const LIGHTNESSES = [0.84, 0.66, 0.75, 0.56];

/** Three where each colour is a label, and else the one that holds ids. */
export const labelChannels = (image: ImageInfo): readonly string[] =>
  sampleTypeOf(image) === 'u8' && RGB.every((name) => hasChannel(image, name)) ? RGB : channelNames(image).slice(0, 1);

/** Neighbouring ids are far apart in hue, and differ in lightness too. */
export const colourOfIndex = (index: number): Triple =>
  oklchColour([LIGHTNESSES[index % LIGHTNESSES.length] as number, 0.155, index * GOLDEN_ANGLE - 110]);

export function colourOfLabel({ id = 0, colour }: Omit<Label, 'pixels'>, { meaning }: ImageInfo): Triple {
  if (colour) return colour;
  if (id === meaning.invalid) return INVALID_COLOUR;
  return id === 0
    ? BACKGROUND_COLOUR
    : colourOfIndex(((Math.floor(id) % LABEL_COLOURS) + LABEL_COLOURS) % LABEL_COLOURS);
}

/** A palette that has a colour twice does not say which id a pixel has. */
export function labelOfColour({ file }: ImageInfo, colour: Triple): Omit<Label, 'pixels'> {
  const palette = file?.palette ?? [];
  const packed = (colour[0] << 16) | (colour[1] << 8) | colour[2];
  const first = palette.indexOf(packed);
  // Writers fill the rest of a palette with black.
  const isSure = first >= 0 && (palette.lastIndexOf(packed) === first || (packed === 0 && first === 0));
  return { id: isSure ? first : undefined, colour };
}

export const nameOfLabel = ({ id, colour = [0, 0, 0] }: Omit<Label, 'pixels'>): string =>
  id === undefined ? `#${colour.map((code) => code.toString(16).padStart(2, '0')).join('')}` : String(id);
