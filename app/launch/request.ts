// How a request to open travels as arguments.

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { flagOf } from '../model/command-line.ts';
import { parse } from '../model/errors.ts';
import { type OpenRequest, openRequestSchema } from '../model/open-request.ts';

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
