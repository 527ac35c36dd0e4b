// The steps that take one image. Adding one takes its definition, a line here, and a runner in app/steps.

import type * as z from 'zod';
import { parse } from './errors.ts';
import { rgb, ycbcr } from './steps/colour.ts';
import { flip, mix, premultiply, repitch, shear, shiftChroma, transfer } from './steps/corrections.ts';
import { demosaic } from './steps/demosaic.ts';
import { examine, shade } from './steps/distance-fields.ts';
import { plane } from './steps/plane.ts';
import { resize, texture } from './steps/resampling.ts';
import { assume, convert, crop } from './steps/samples.ts';
import { vectorscope, waveform } from './steps/scopes.ts';
import { distance, mask, voronoi } from './steps/thresholds.ts';
import { tone } from './steps/tone.ts';

/** In the order in which the window offers them. */
export const STEPS = {
  ycbcr,
  rgb,
  demosaic,
  tone,
  plane,
  crop,
  resize,
  texture,
  mask,
  distance,
  voronoi,
  waveform,
  vectorscope,
  examine,
  shade,
  convert,
  assume,
  flip,
  mix,
  transfer,
  premultiply,
  repitch,
  shear,
  shiftChroma,
};

export type StepName = keyof typeof STEPS;
type Schemas = { [Name in StepName]: (typeof STEPS)[Name]['schema'] };

export const stepSchemas = Object.fromEntries(Object.entries(STEPS).map(([op, { schema }]) => [op, schema])) as Schemas;

export type StepOf<Name extends StepName> = z.output<Schemas[Name]>;
/** A step's settings as a user gives them, with defaults left out. */
export type OptionsOf<Name extends StepName> = Omit<z.input<Schemas[Name]>, 'op'>;
export type ImageStep = { [Name in StepName]: StepOf<Name> }[StepName];

/** Validates the options and fills in the defaults. */
export function step<Name extends StepName>(op: Name, options: OptionsOf<Name>): StepOf<Name> {
  return parse(stepSchemas[op], { ...options, op }, (path) => [op, ...path].join(' ')) as StepOf<Name>;
}
