import * as z from 'zod';
import { TONES } from './light.ts';

export const COLOUR_MAPS = ['grey', 'perceptual', 'diverging'] as const;
export type ColourMap = (typeof COLOUR_MAPS)[number];

/** For labels that lie over a picture. */
export const LABEL_OPACITY = 0.45;

/** How samples become screen colours. Whatever is left out is chosen to suit the image. */
export const displaySchema = z.strictObject({
  /** Show this channel alone. */
  channel: z.string().optional(),
  black: z.number().optional(),
  white: z.number().optional(),
  /** Take the black and white points that are not given from the finite samples. */
  autoRange: z.boolean().default(false),
  /** In stops. */
  exposure: z.number().min(-32).max(32).default(0),
  /** For light that may be brighter than white. */
  tone: z.enum(TONES).optional(),
  /** Off, a picture's codes go to the screen as they are, whatever it says of its colours. */
  managed: z.boolean().default(true),
  gamma: z.number().min(0.1).max(10).default(1),
  /** For a single channel. */
  colourMap: z.enum(COLOUR_MAPS).optional(),
  /** Blend over a checkerboard. Off, colour under transparent pixels shows. */
  alpha: z.boolean().default(true),
  /** NaN in magenta, infinities in cyan. */
  flagNonFinite: z.boolean().default(true),
  /** Limited-range codes that are too low in blue, too high in red. */
  flagIllegal: z.boolean().default(false),
  /** A line where the value crosses 0. On for distance fields. */
  contour: z.boolean().optional(),
  /** A faint line at each multiple of this value; 0 for none. */
  isoSpacing: z.number().min(0).default(0),
  /** Over the colours of vectors. On by default. */
  arrows: z.boolean().optional(),
  /** Round each label. On for labels that lie over a picture. */
  outlines: z.boolean().optional(),
  /** For laying labels over a picture: the background is clear, and the rest this opaque. */
  opacity: z.number().min(0).max(1).optional(),
});
export type Display = z.infer<typeof displaySchema>;

/** Which part of the picture lies on a canvas. */
export const viewportSchema = z.strictObject({
  /** The canvas, in device pixels. */
  width: z.int().min(1).max(16384),
  height: z.int().min(1).max(16384),
  /** The point of the picture at the canvas's top left corner. Pixel (0, 0) covers 0 to 1. */
  left: z.number(),
  top: z.number(),
  /** Device pixels per picture pixel. */
  scaleX: z.number().min(1e-6).max(1e6),
  scaleY: z.number().min(1e-6).max(1e6),
});
export type Viewport = z.infer<typeof viewportSchema>;
