import { expect, test } from 'vitest';
import * as z from 'zod';
import { rectSchema, sizeSchema } from '../../app/model/geometry.ts';
import { flag, pairOf } from '../../app/model/steps/fields.ts';
import { stepSchemas } from '../../app/model/steps.ts';
import { requiredValues, settingsOf } from '../../renderer/inspector/steps/form.ts';
import { rgbImage } from './support.ts';

const unheardOf = z.strictObject({
  op: z.literal('blur'),
  radius: z.number().min(0.5).max(20).describe('in pixels'),
  edge: z.enum(['clamp', 'wrap']).default('wrap'),
  linear: flag('work in linear light'),
  stretch: pairOf(z.int().min(1).max(100)),
  within: rectSchema,
  size: sizeSchema.optional().describe("(default: the input's)"),
  guide: z.string(),
  limit: z.union([z.number(), z.literal('auto')]).default('auto'),
});

test('the schema of a new step gives its controls and its first settings', () => {
  expect(settingsOf(unheardOf)).toMatchObject([
    { key: 'radius', hint: 'In pixels', control: { kind: 'number', limits: [0.5, 20], integer: false } },
    { key: 'edge', usual: 'wrap', unset: undefined, control: { kind: 'choice', options: ['clamp', 'wrap'] } },
    { key: 'linear', control: { kind: 'flag' } },
    { key: 'stretch', control: { kind: 'pair', limits: [1, 100], integer: true } },
    { key: 'within', control: { kind: 'rect' } },
    { key: 'size', hint: undefined, unset: "The input's", control: { kind: 'size' } },
    { key: 'guide', control: { kind: 'channel' } },
    { key: 'limit', control: { kind: 'number', names: ['auto'] } },
  ]);
  expect(unheardOf.parse({ op: 'blur', ...requiredValues(unheardOf, rgbImage(8, 4)) })).toMatchObject({
    radius: 1,
    stretch: [1, 1],
    within: { x: 0, y: 0, width: 8, height: 4 },
    guide: 'r',
  });
});

test('only the settings that have editors of their own lack a generated control', () => {
  const lacking = Object.entries(stepSchemas).flatMap(([op, schema]) =>
    settingsOf(schema).flatMap(({ key, control }) => (control ? [] : `${op} ${key}`)),
  );
  expect(lacking).toEqual(['ycbcr pitches', 'mix channels']);
});
