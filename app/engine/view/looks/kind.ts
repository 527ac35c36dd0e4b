// What one kind of image says about how it looks. Whatever it leaves out is as for a picture.

import type { ColourMap, Display, Viewport } from '../../../model/display.ts';
import type { Rect } from '../../../model/geometry.ts';
import type { ImageInfo } from '../../../model/image.ts';
import type { Note } from '../../../model/notes.ts';
import type { Counted, Legend } from '../../../model/queries.ts';
import type { Interval } from '../../../model/samples.ts';
import type { Image } from '../../../runtime/addon.ts';
import type { Jobs, RenderLayer } from '../../../runtime/jobs.ts';
import type { Evaluator } from '../../evaluator.ts';
import type { Node } from '../../graph.ts';

/** How the samples under one screen pixel become one when zoomed out. */
export type Reduction = 'mean' | 'peak' | 'nearest';

export interface Viewing {
  evaluator: Evaluator;
  node: Node;
  display: Display;
  counted?: Counted | undefined;
  /** One or three. */
  channels: readonly string[];
  /** The least and greatest finite samples of these channels, in the whole image. */
  rangeOf(names: readonly string[]): Promise<Interval>;
  /** The whole image, or what a last resize starts from, so that the look stays while the view moves. */
  whole(): Promise<Image>;
}

/** The black and white points and the colour map that suit an image, unless the user sets others. */
export interface Levels {
  range: Interval;
  /** The range lies either side of 0, and exposure widens it from the middle. */
  signed?: boolean;
  /** For one channel. With `null`, the stage gives it its colours. */
  colourMap?: ColourMap | null;
  /** In place of a colour map. */
  legend?: Legend;
}

export interface Scene extends Viewing {
  /** The black and white points in use, exposure included. */
  range: Interval;
  viewport: Viewport;
  /** The part of the canvas that is drawn. */
  rect: Rect;
  /** What a stage adds here goes with the frame. */
  notes: Note[];
  /** Channels of this node, or of another of its size, with at most one sample for each pixel of `rect`. */
  sample(node: Node, names: readonly string[]): Promise<RenderLayer[]>;
}

export type RenderJob = Jobs['render'];

export interface KindLook {
  reduction?: Reduction;
  /** What to draw in place of the node, at the same size. Its own kind then decides the rest. */
  standIn?(node: Node, display: Display, evaluator: Evaluator): Node | undefined | Promise<Node | undefined>;
  /** The one or three channels that show while the user has picked none. */
  channels?(image: ImageInfo, display: Display): readonly string[] | undefined;
  levels?(viewing: Viewing): Promise<Levels>;
  /** Changes the render kernel's job, as by turning the sampled layers into screen-sized planes of colour. */
  stage?(scene: Scene, job: RenderJob): Promise<RenderJob>;
  /** Fills the job's target, in place of the render kernel. */
  paint?(scene: Scene, job: RenderJob): Promise<void>;
}
