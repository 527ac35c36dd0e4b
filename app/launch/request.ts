// What a launch asks the window to show, and how that travels as arguments.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { flagOf } from '../model/command-line.ts';
import { parse } from '../model/errors.ts';
import { BACKEND_CHOICES } from '../model/queries.ts';
import { TABS } from '../model/workspace.ts';

export const openRequestSchema = z.object({
  paths: z.array(z.string()),
  workspace: z.enum(TABS).optional(),
  raw: z.string().optional(),
  /** The layout of the second file, where it differs from the first's. */
  referenceRaw: z.string().optional(),
  frame: z.coerce.number().int().min(0).optional(),
  backend: z.enum(BACKEND_CHOICES).optional(),
});
export type OpenRequest = z.infer<typeof openRequestSchema>;

const OPTIONS = Object.keys(openRequestSchema.omit({ paths: true }).shape);
const nameOf = (option: string): string => flagOf(option).slice('--'.length);

export function readRequest(paths: string[], options: object): OpenRequest {
  const given = { ...options, paths: paths.map((path) => resolve(path)) };
  return parse(openRequestSchema, given, ([option = '']) => flagOf(option));
}

export function toArguments({ paths, ...options }: OpenRequest): string[] {
  return [...Object.entries(options).map(([option, value]) => `${flagOf(option)}=${value}`), ...paths];
}

/** Chromium's own switches are passed over, and so are the first `skip` arguments that are no options. */
export function fromArguments(args: string[], skip: number): OpenRequest {
  const options = Object.fromEntries(OPTIONS.map((option) => [nameOf(option), { type: 'string' as const }]));
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const given = Object.fromEntries(OPTIONS.map((option) => [option, values[nameOf(option)]]));
  return readRequest(positionals.slice(skip), given);
}
