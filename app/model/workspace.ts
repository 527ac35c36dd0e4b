// What a window shows, as plain data. This is the saved format: add only optional fields, or raise the version.

import * as z from 'zod';
import { targetSchema } from './checks/review.ts';
import { compareOptionsSchema, toleranceSchema } from './checks/tolerance.ts';
import { CAUSES } from './corrections.ts';
import { displaySchema } from './display.ts';
import { parse, UserError } from './errors.ts';
import { rectSchema } from './geometry.ts';
import { recipeSchema } from './recipe.ts';
import { sourceSchema } from './source.ts';
import { difference } from './steps/difference.ts';
import { stepSchemas } from './steps.ts';
import { fromVersion1 } from './workspace-version-1.ts';

export const WORKSPACE_VERSION = 2;
export const MAX_PANES = 6;
export const MAX_STEPS = 32;
export const TABS = ['view', 'planes', 'resize', 'distance', 'compare', 'review'] as const;
export type Tab = (typeof TABS)[number];

const id = z.string().min(1).max(64);
const frame = z.int().min(0);

/** Where a pane gets an image from. All but `recipe` follow later edits. */
const operandSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['current', 'reference']) }),
  z.strictObject({ kind: z.enum(['file', 'pane']), id }),
  z.strictObject({ kind: z.literal('recipe'), recipe: recipeSchema }),
]);
export type Operand = z.infer<typeof operandSchema>;

const paneStepSchema = z.strictObject({
  step: z.discriminatedUnion('op', [
    difference.schema.extend({ against: operandSchema }),
    ...Object.values(stepSchemas),
  ]),
  /** Steps of one arrangement that have the same link share the settings that they have in common. */
  link: id.optional(),
  /** The settings that it keeps to itself all the same, because they tell its pane from the others. */
  own: z.array(id).optional(),
  /** Its shift is the opposite of the one that its link shares. */
  reversed: z.boolean().optional(),
  bypassed: z.boolean().optional(),
  /** The mistake that the step undoes. Verdicts leave such steps out. */
  corrects: z.enum(CAUSES).optional(),
});
export type PaneStep = z.infer<typeof paneStepSchema>;

/** The centre as fractions of the source picture, and the device pixels that its width spans. */
const viewSchema = z.strictObject({ x: z.number(), y: z.number(), span: z.number().positive() });
export type View = z.infer<typeof viewSchema>;

const paneSchema = z.strictObject({
  id,
  /** By default a pane is named after its last step. */
  title: z.string().max(80).optional(),
  /** The sides of a pair are shown alike, and flip to each other. `ranking` has its resize's filters ranked. */
  role: z.enum(['actual', 'reference', 'ranking']).optional(),
  input: operandSchema,
  steps: z.array(paneStepSchema).max(MAX_STEPS),
  display: displaySchema,
  linked: z.boolean().default(true),
  /** Its display range is fixed only for as long as a correction shows. */
  rangeHeld: z.boolean().optional(),
  /** A second image laid over the first. Labels are not compared with it. */
  overlay: z
    .strictObject({
      against: operandSchema,
      mode: z.enum(['wipe', 'blend', 'labels']),
      amount: z.number().min(0).max(1),
    })
    .optional(),
});
export type Pane = z.infer<typeof paneSchema>;

const arrangementSchema = z.strictObject({
  /** The preset that it started from. */
  preset: id,
  panes: z.array(paneSchema).min(1).max(MAX_PANES),
  /** Panes that no longer show, but that others are still compared with. */
  closed: z.array(paneSchema).optional(),
  /** Of an image's stored planes: the names that its panes were made for. */
  planes: z.array(z.string()).optional(),
  /** The preset that it has taken the place of, for as long as the image has no colour to split. */
  standsFor: id.optional(),
  active: id,
  maximised: id.optional(),
  /** The shares of rows and of the panes in each row, once the user has moved a divider. */
  splits: z.record(z.string(), z.record(z.string(), z.number())).default({}),
});
export type Arrangement = z.infer<typeof arrangementSchema>;

export const allPanesOf = ({ panes, closed = [] }: Arrangement): Pane[] => [...panes, ...closed];

/**
 * A source may be listed more than once, and one that names a frame does not move with the others.
 * `assume` is what the user says of a file that does not say it itself.
 */
const fileSchema = z.strictObject({ id, source: sourceSchema, assume: stepSchemas.assume.optional() });
export type OpenFile = z.infer<typeof fileSchema>;

/** All that the user has said of how to read a file, which is remembered for its path. */
export const readingSchema = z.strictObject({
  raw: z.string().max(1024).optional(),
  axes: sourceSchema.shape.axes,
  assume: fileSchema.shape.assume,
});
export type Reading = z.infer<typeof readingSchema>;

/** Which samples count when two images are compared, and how far they may differ. */
const scopeSchema = z.strictObject({
  roi: rectSchema.optional(),
  ignored: z.array(rectSchema).default([]),
  /** The id of a file whose samples are not zero where pixels count. */
  mask: id.optional(),
  channel: z.string().optional(),
  ignoreAlpha: z.boolean().default(false),
  tolerance: toleranceSchema.optional(),
  ssim: z.boolean().optional(),
  /** Of sequences, judge only the frame that is showing. */
  oneFrame: z.boolean().optional(),
});
export type Scope = z.infer<typeof scopeSchema>;

/** A check as its suite has it. A side whose file does not exist is absent. */
export const reviewedCheckSchema = z.strictObject({
  name: z.string(),
  actual: recipeSchema.optional(),
  reference: recipeSchema.optional(),
  mask: recipeSchema.optional(),
  options: compareOptionsSchema,
});
export type ReviewedCheck = z.infer<typeof reviewedCheckSchema>;

const reviewSchema = z.strictObject({
  target: targetSchema,
  /** Its sides are the Review workspace's current file and reference. The scope starts as the check's own. */
  shown: z.strictObject({ check: reviewedCheckSchema, scope: scopeSchema }).optional(),
});
export type ShownCheck = NonNullable<z.infer<typeof reviewSchema>['shown']>;

/** The part of a document that undo covers. */
export const editsSchema = z.strictObject({
  files: z.array(fileSchema),
  current: id.optional(),
  reference: id.optional(),
  arrangements: z.record(z.enum(TABS), arrangementSchema),
  /** By preset: the arrangements that are not showing, as they were left. */
  setAside: z.record(id, arrangementSchema),
  scope: scopeSchema,
  /** The mask of a check that was opened in Compare. It stands in for the file `id` while that is the scope's mask. */
  madeMask: z.strictObject({ id, recipe: recipeSchema }).optional(),
  review: reviewSchema.optional(),
});

/** With where the user is in it, which undo leaves alone. */
const documentSchema = editsSchema.extend({
  tab: z.enum(TABS),
  /** The frame that each file shows, by its id. */
  frames: z.record(id, frame),
  /** The frame that the check of this name shows. */
  checkFrame: z.strictObject({ name: z.string(), frame }).optional(),
  /** The layer that shows of two files whose layers are all being judged. */
  judgedLayer: sourceSchema.shape.layer,
});
export type Document = z.infer<typeof documentSchema>;

/** Those of the arrangements that are set aside too. */
export const everyPaneOf = ({ arrangements, setAside }: Document): Pane[] =>
  [...Object.values(arrangements), ...Object.values(setAside)].flatMap(allPanesOf);

/** Why an edited document could not be saved, if it could not. Parts that it shares with `before` are not read again. */
export function faultOfEdit(before: Document, after: Document): string | undefined {
  for (const part of Object.keys(after) as (keyof Document)[]) {
    if (after[part] === before[part]) continue;
    const [issue] = documentSchema.shape[part].safeParse(after[part]).error?.issues ?? [];
    if (issue) return `${issue.path.findLast((key) => typeof key === 'string') ?? part}: ${issue.message}`;
  }
  return undefined;
}

export const viewingSchema = z.strictObject({
  /** By pane id, and `linked` for all linked panes. A pane without one fits its picture. */
  views: z.record(z.string(), viewSchema).default({}),
  grid: z.boolean().default(true),
  numbers: z.boolean().default(true),
  hex: z.boolean().default(false),
  /** Turn the view as the file's EXIF orientation asks. */
  orient: z.boolean().default(true),
  /** A resize's two factors, while they are equal, change together. */
  sameFactor: z.boolean().optional(),
  /** Linked panes draw their samples at one size, so a half-size image looks half the size. */
  trueSize: z.boolean().optional(),
  showFiles: z.boolean().default(true),
  showInspector: z.boolean().default(true),
});
export type Viewing = z.infer<typeof viewingSchema>;

export const workspaceSchema = z.strictObject({
  version: z.literal(WORKSPACE_VERSION),
  document: documentSchema,
  viewing: viewingSchema,
});
export type Workspace = z.infer<typeof workspaceSchema>;

/** A saved workspace of any version so far, brought up to date. */
export function readWorkspace(json: unknown): Workspace {
  const version = z.object({ version: z.int() }).safeParse(json).data?.version;
  if (version === undefined) throw new UserError('invalid', 'It has no version, so it is not a Planescope workspace.');
  if (version > WORKSPACE_VERSION) {
    throw new UserError(
      'invalid',
      `It is a version ${version} workspace; this Planescope reads up to ${WORKSPACE_VERSION}.`,
    );
  }
  return parse(workspaceSchema, version === 1 ? fromVersion1(json) : json);
}
