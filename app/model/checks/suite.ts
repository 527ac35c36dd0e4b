// The suite file. It is data alone: paths, recipes and tolerances.
import * as z from 'zod';
import { parse, UserError } from '../errors.ts';
import { type Recipe, recipeSchema } from '../recipe.ts';
import { compareOptionsSchema, toleranceSchema } from './tolerance.ts';

export const SUITE_VERSION = 1;
export const MAX_CHECKS = 200_000;

const text = z.string().min(1).max(4096);

const entryFields = {
  name: text.optional().describe("what reports and approve call it (default: the actual's path)"),
  exclude: z.array(text).optional().describe('globs of files to leave out of a folder or glob'),
  raw: text.optional().describe('the layout of both sides, as a --raw value, where their recipes give none'),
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
  return z.toJSONSchema(schema, { io: 'input' });
}

// Unlike a union, this can say which part of a recipe is wrong.
const pathOrRecipe = z.preprocess(
  (given) => (typeof given === 'string' ? { source: { path: given } } : given),
  recipeSchema,
);

/** `subject` names the file in messages. */
export function parseSuite(json: unknown, subject: string): Suite {
  const version = (json as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > SUITE_VERSION) {
    throw new UserError(
      'invalid',
      `${subject} is a suite of version ${version}, but this release reads up to ${SUITE_VERSION}.`,
    );
  }
  const describe = (path: string[]): string => (path.length > 0 ? `${subject}, at ${path.join('.')}` : subject);
  return parse(suiteSchemaWith(pathOrRecipe), json, describe) as Suite;
}
