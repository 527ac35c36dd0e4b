// Recipes as `planescope` commands.
import { join } from 'shlex';
import { type ImageInfo, isSubsampled } from './image.ts';
import { mapSources, type Recipe, type Step } from './recipe.ts';
import type { Source } from './source.ts';
import { step as makeStep } from './steps.ts';

const VERBS: Partial<Record<Step['op'], string>> = {
  resize: 'resize',
  texture: 'texture',
  distance: 'sdf',
  examine: 'examine',
  shade: 'shade',
};

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if ('x' in value) return ['x', 'y', 'width', 'height'].map((key) => Reflect.get(value, key)).join(',');
  return 'width' in value && 'height' in value ? `${value.width}x${value.height}` : String(value);
}

export function flagsOf(settings: object, defaults: object = {}, prefix = ''): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (key === 'op' || value === undefined || textOf(value) === textOf(Reflect.get(defaults, key))) return [];
    const flag = flagOf(prefix + key);
    return value === true ? [flag] : [flag, textOf(value)];
  });
}

/** A verb with its own options where one does just these steps, and else `convert --steps`. */
function verbFor(steps: Step[], input: ImageInfo): [verb: string, ...flags: string[]] {
  const [only, ...others] = steps;
  if (!only) return ['convert'];
  if (others.length === 0 && only.op === 'plane') return ['convert', '--plane', only.name];
  const verb = others.length === 0 && VERBS[only.op];
  // The resampling verbs would first make RGB of a JPEG's planes.
  const wouldConvert =
    'standsForRgb' in input.meaning && input.meaning.standsForRgb && ['resize', 'texture'].includes(only.op);
  if (!verb || wouldConvert || only.op === 'difference') return ['convert', '--steps', JSON.stringify(steps)];
  return [verb, ...flagsOf(only, makeStep(only.op, {} as never))];
}

/** The extension of a format that holds every sample of an image. */
export function exactExtension(image: ImageInfo): string {
  const { meaning } = image;
  return isSubsampled(image) || (meaning.model === 'ycbcr' && meaning.standsForRgb) ? 'raw' : 'npy';
}

/** For a POSIX shell, with every name quoted. `input` describes the recipe's source. */
export function commandFor(recipe: Recipe, input: ImageInfo, output: string): string {
  // Without frames, the command would write a whole sequence, or move a reference along with it.
  const pinned = (source: Source): Source => ({ ...source, frame: source.frame ?? 0 });
  const { source, steps } = (input.file?.frames ?? 1) > 1 ? mapSources(recipe, pinned) : recipe;
  const { path, ...reading } = source;
  const assumed = steps[0]?.op === 'assume' ? steps[0] : undefined;
  const [verb, ...flags] = verbFor(steps.slice(assumed ? 1 : 0), input);
  const inputFlags = [...flagsOf(reading), ...flagsOf(assumed ?? {}, {}, 'assume-')];
  return join(['planescope', verb, path, ...inputFlags, ...flags, '-o', output]);
}
