import { type Triple, triple } from './colour.ts';
import type { ColourMap } from './display.ts';

/** Evenly spaced stops in Oklab's lightness, chroma and hue, so that equal steps look equal. */
const STOPS: Record<Exclude<ColourMap, 'grey'>, Triple[]> = {
  perceptual: [
    [0.22, 0.09, 305],
    [0.4, 0.12, 270],
    [0.58, 0.09, 205],
    [0.76, 0.16, 150],
    [0.94, 0.18, 105],
  ],
  diverging: [
    [0.38, 0.13, 260],
    [0.67, 0.11, 245],
    [0.96, 0, 0],
    [0.69, 0.14, 48],
    [0.42, 0.15, 26],
  ],
};

function oklabOf([lightness, chroma, hue]: Triple): Triple {
  const angle = (hue * Math.PI) / 180;
  return [lightness, chroma * Math.cos(angle), chroma * Math.sin(angle)];
}

function srgbOf([lightness, a, b]: Triple): Triple {
  const l = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const m = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const s = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  const linear: Triple = [
    4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
    -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
    -0.0041960863 * l - 0.7034186147 * m + 1.707614701 * s,
  ];
  return triple((c) => (linear[c] <= 0.0031308 ? 12.92 * linear[c] : 1.055 * linear[c] ** (1 / 2.4) - 0.055));
}

const inBytes = (colour: Triple): Triple => triple((c) => Math.round(255 * Math.min(Math.max(colour[c], 0), 1)));

export const oklchColour = (colour: Triple): Triple => inBytes(srgbOf(oklabOf(colour)));

/** For samples that hold no measurement: a dull brown, which no map has. */
export const INVALID_COLOUR: Triple = [84, 62, 48];

/** The 8-bit sRGB colour of a level from 0 to 1. Gamma bends a diverging map alike on both sides of its middle. */
export function colourAt(map: ColourMap, level: number, gamma = 1): Triple {
  const signed = 2 * level - 1;
  const bent =
    map === 'diverging' ? 0.5 + (Math.sign(signed) * Math.abs(signed) ** (1 / gamma)) / 2 : level ** (1 / gamma);
  if (map === 'grey') return triple(() => Math.round(255 * bent));
  const stops = STOPS[map].map(oklabOf);
  const place = bent * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  const [from, to] = stops.slice(index) as [Triple, Triple];
  return inBytes(srgbOf(triple((c) => from[c] + (to[c] - from[c]) * (place - index))));
}
