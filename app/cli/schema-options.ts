// Command-line options made from zod schemas, so that a setting is declared once.
import { type Command, Option } from 'commander';
import type * as z from 'zod';
import { flagOf } from '../model/command-line.ts';
import { UserError } from '../model/errors.ts';

export type Options = Record<string, unknown>;
export type Shape = Record<string, z.ZodType>;

/** What is left of a schema without its optional, default and readonly wrappers. */
function coreOf(schema: z.ZodType): z.ZodType {
  return 'innerType' in schema.def ? coreOf(schema.def.innerType as z.ZodType) : schema;
}

const fieldsOf = (schema: z.ZodType): string[] => Object.keys((schema as z.ZodObject).shape);
const lengthOf = (schema: z.ZodType): number => (schema as z.ZodTuple).def.items.length;

function syntaxOf(schema: z.ZodType): string {
  if (schema.type === 'tuple') return lengthOf(schema) === 2 ? 'X[,Y]' : 'A,B,C';
  if (schema.type === 'object') return fieldsOf(schema).length === 2 ? 'WxH' : 'X,Y,W,H';
  if (schema.type === 'enum') return (schema as z.ZodEnum).options.join('|');
  return schema.type === 'string' ? 'NAME' : 'VALUE';
}

/** Text that is no number stays text, for the schema to accept or refuse. */
const numberOr = (text: string): number | string => (text.trim() !== '' && !Number.isNaN(+text) ? +text : text);

function typedValue(schema: z.ZodType, text: string): unknown {
  if (schema.type === 'string') return text;
  if (schema.type === 'enum') return text.toLowerCase().replaceAll(':', '');
  if (schema.type !== 'tuple' && schema.type !== 'object') return numberOr(text);
  const parts = text.split(/[,x]/i).map(numberOr);
  if (schema.type === 'tuple') return parts.length === 1 ? Array(lengthOf(schema)).fill(parts[0]) : parts;
  const fields = fieldsOf(schema);
  return parts.length === fields.length ? Object.fromEntries(fields.map((field, i) => [field, parts[i]])) : text;
}

export function optionFor(key: string, schema: z.ZodType): Option {
  const core = coreOf(schema);
  if (core.type === 'boolean') return new Option(flagOf(key), schema.description);
  const preset = 'defaultValue' in schema.def ? ` (default: ${schema.def.defaultValue})` : '';
  const choices = core.type === 'enum' ? `: ${(core as z.ZodEnum).options.join(', ')}` : '';
  const description = (schema.description ?? '').replace(/( \(default.*)?$/, (note) => choices + (note || preset));
  return new Option(`${flagOf(key)} <${choices ? 'NAME' : syntaxOf(core)}>`, description).argParser((text) => {
    const result = schema.safeParse(typedValue(core, text));
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    const misshapen = issue?.path.length === 0 && ['tuple', 'object', 'enum'].includes(core.type);
    const cause = misshapen ? `expected ${syntaxOf(core)}` : issue?.message.replace(/^[^:]*: /, '');
    throw new UserError('invalid', `${flagOf(key)} ${text} is not valid: ${cause}.`);
  });
}

/** Adds an option for each key of the shape but a step's `op`. */
export function addOptions(command: Command, shape: Shape): Command {
  for (const [key, schema] of Object.entries(shape)) if (key !== 'op') command.addOption(optionFor(key, schema));
  return command;
}

/** The options that the user gave, of those that the shape declares. */
export function pick(options: Options, shape: Shape): Options {
  return Object.fromEntries(Object.entries(options).filter(([key]) => key in shape));
}
