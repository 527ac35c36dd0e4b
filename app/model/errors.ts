import type * as z from 'zod';

/** A fault in what the user gave us. Its message is one sentence that names the file or option and the cause. */
export class UserError extends Error {
  override name = 'UserError';
}

/** Validates `value`. `describe` turns the path of a faulty part into the name that the user knows it by. */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  describe: (path: string[]) => string = (path) => path.join('.') || 'The value',
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UserError(`${describe(issue?.path.map(String) ?? [])}: ${issue?.message}.`);
}

/** Whether a message says that a file is not there, as opposed to unreadable. */
export const isMissingFile = (message: string): boolean => message.includes('no such file');

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
