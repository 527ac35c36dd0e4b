// The suite file. It is data alone: paths, recipes and tolerances.
import * as z from 'zod';
import type { UserError } from '../errors.ts';
import { type Recipe, recipeSchema } from '../recipe.ts';
import { compareOptionsSchema, toleranceSchema } from './tolerance.ts';

export const SUITE_VERSION = 1;
export const MAX_CHECKS = 200_000;

const text = z.string().min(1).max(4096);

const entryFields = {
  name: text.optional().describe("what reports and approve call it (default: the actual's path)"),
  exclude: z.array(text).optional().describe('globs of files to leave out of a folder or glob'),
  raw: text.optional().describe('the layout of both sides, such as nv12:1280x720, where their recipes give none'),
  ...compareOptionsSchema.shape,
  tolerance: toleranceSchema.optional().describe("replaces the suite's tolerance; {} is exact"),
};

export type SuiteEntry = z.infer<z.ZodObject<typeof entryFields>> & {
  actual: Recipe;
  baseline: Recipe;
  mask?: Recipe | undefined;
};

export interface Suite {
  tolerance?: SuiteEntry['tolerance'];
  checks: SuiteEntry[];
}

function suiteSchemaWith(file: z.ZodType): z.ZodType {
  const entry = z.strictObject({
    actual: file.describe('a file, folder or glob, or a recipe that starts from one'),
    baseline: file.describe('the file or folder to compare with, or a recipe that starts from one'),
    mask: file.optional().describe('compare only where this image is neither black nor transparent'),
    ...entryFields,
  });
  return z.strictObject({
    $schema: z.string().optional(),
    version: z.literal(SUITE_VERSION),
    tolerance: toleranceSchema.optional().describe('for checks that have none of their own'),
    checks: z.array(entry).max(MAX_CHECKS),
  });
}

export function suiteJsonSchema(): object {
  const schema = suiteSchemaWith(z.union([text, recipeSchema])).meta({ title: 'Planescope suite' });
  // Editors built on VS Code's JSON service read these two keys.
  return { ...z.toJSONSchema(schema, { io: 'input' }), allowComments: true, allowTrailingCommas: true };
}

// Unlike a union, this can say which part of a recipe is wrong.
const pathOrRecipe = z.preprocess(
  (given) => (typeof given === 'string' ? { source: { path: given } } : given),
  recipeSchema,
);

/** `refuse` makes the error for a fault in the value that `keys` lead to. */
export function parseSuite(json: unknown, refuse: (keys: string[], fault: string) => UserError): Suite {
  const version = (json as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > SUITE_VERSION) {
    throw refuse(['version'], `this is a suite of version ${version}, but this release reads up to ${SUITE_VERSION}`);
  }
  const { data, error } = suiteSchemaWith(pathOrRecipe).safeParse(json);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as Suite;
  const keys = issue.path.map(String);
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  throw refuse([...keys, ...unknown], keys.length > 0 ? `at ${keys.join('.')}: ${issue.message}` : issue.message);
}
