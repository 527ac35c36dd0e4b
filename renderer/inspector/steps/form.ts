// What a step's schema says of its settings, in the terms of controls.

import * as z from 'zod';
import { clamp, type Rect, wholeOf } from '../../../app/model/geometry.ts';
import { channelNames, type ImageInfo } from '../../../app/model/image.ts';
import type { Interval } from '../../../app/model/samples.ts';

type Json = z.core.JSONSchema.JSONSchema;

export interface Numbers {
  limits: Interval;
  integer: boolean;
}

export type Control =
  | { kind: 'flag' | 'channel' | 'rect' | 'size' }
  | { kind: 'choice'; options: (string | number)[] }
  /** `names` stand for what no number says, such as `otsu`. */
  | ({ kind: 'number'; names: (string | number)[] } & Numbers)
  | ({ kind: 'pair' } & Numbers);

export interface Setting {
  key: string;
  /** Absent where the setting needs an editor of its own. */
  control: Control | undefined;
  hint: string | undefined;
  /** Absent for settings that may be left out, and for those that must be given. */
  usual: unknown;
  /** Of a setting that may be left out: what applies then. */
  unset: string | undefined;
}

/** As many whole numbers as are quicker to choose from than to type. */
const MAX_LISTED = 16;

function numbersOf({ type, minimum, maximum, exclusiveMinimum }: Json): Numbers {
  const least = typeof exclusiveMinimum === 'number' ? exclusiveMinimum + 1e-9 : minimum;
  return { limits: [least ?? -Infinity, maximum ?? Infinity], integer: type === 'integer' };
}

const isNumber = ({ type }: Json): boolean => type === 'number' || type === 'integer';

function optionsOf(json: Json): (string | number)[] | undefined {
  if (json.enum || json.const !== undefined) return (json.enum ?? [json.const]) as (string | number)[];
  const [low, high] = numbersOf(json).limits;
  if (json.type !== 'integer' || high - low >= MAX_LISTED) return undefined;
  return Array.from({ length: high - low + 1 }, (_, index) => low + index);
}

function controlOf(json: Json): Control | undefined {
  const parts = json.anyOf ?? [json];
  const names = parts.flatMap((part) => optionsOf(part) ?? []);
  const [open, ...more] = parts.filter((part) => !optionsOf(part));
  if (!open) return { kind: 'choice', options: names };
  if (more.length === 0 && isNumber(open)) return { kind: 'number', names, ...numbersOf(open) };
  if (json.type === 'boolean') return { kind: 'flag' };
  // Any other text that a step takes is one of a few names, and so a choice.
  if (json.type === 'string') return { kind: 'channel' };
  const items = (json.prefixItems ?? []) as Json[];
  if (items.length === 2 && items.every(isNumber)) return { kind: 'pair', ...numbersOf(items[0] as Json) };
  const keys = Object.keys(json.properties ?? {}).join();
  return keys === 'x,y,width,height' ? { kind: 'rect' } : keys === 'width,height' ? { kind: 'size' } : undefined;
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function settingsOf(schema: z.ZodObject): Setting[] {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'output' });
  return (Object.entries(properties) as [string, Json][])
    .filter(([key]) => key !== 'op')
    .map(([key, json]) => {
      // Descriptions end as the command line's help does, in "(default: ...)".
      const [, hint = '', otherwise = 'not set'] = /^(.*?) ?(?:\(default: (.*)\))?$/.exec(json.description ?? '') ?? [];
      const unset = required.includes(key) ? undefined : capitalised(otherwise);
      return { key, control: controlOf(json), hint: capitalised(hint) || undefined, usual: json.default, unset };
    });
}

/** A value that changes the image as little as any. `region` is the one that the user has selected. */
export function neutralValue(control: Control, image: ImageInfo | undefined, region?: Rect): unknown {
  const { width = 1, height = 1 } = image ?? {};
  switch (control.kind) {
    case 'flag':
      return false;
    case 'channel':
      return image && channelNames(image)[0];
    case 'rect':
      return region ?? wholeOf({ width, height });
    case 'size':
      return { width, height };
    case 'choice':
      return control.options[0];
    default: {
      const [low, high] = control.limits;
      const value = clamp(low > 0 ? 1 : 0, low, high);
      return control.kind === 'pair' ? [value, value] : value;
    }
  }
}

/** Values for the settings that must be given. */
export function requiredValues(schema: z.ZodObject, image: ImageInfo, region?: Rect): Record<string, unknown> {
  const required = settingsOf(schema).filter(({ usual, unset }) => usual === undefined && unset === undefined);
  return Object.fromEntries(required.map(({ key, control }) => [key, control && neutralValue(control, image, region)]));
}
