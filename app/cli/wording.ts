// Errors and notes for a terminal: each remedy becomes options that can be pasted at the end of the same command.

import { existsSync } from 'node:fs';
import { extname, relative } from 'node:path';
import type { Command } from 'commander';
import { choiceOf, withAdvice } from '../model/advice.ts';
import { flagOf, flagsOf } from '../model/command-line.ts';
import type { Problem } from '../model/errors.ts';
import type { Note } from '../model/notes.ts';
import type { Step } from '../model/recipe.ts';
import type { Remedy } from '../model/remedies.ts';
import { inputPath } from './files.ts';
import type { Options } from './schema-options.ts';
import { shellWord } from './terminal.ts';

/** The command that was given, and the file that a message is about. */
interface Situation {
  verb: string;
  args: readonly string[];
  options: Options;
  path: string | undefined;
  isAboutOutput: boolean;
  /** The arguments, if the verb has every option among them. */
  ifOffered(args: string[]): string[] | undefined;
}

type Wording<Kind extends Remedy['kind']> = (
  remedy: Extract<Remedy, { kind: Kind }>,
  situation: Situation,
) => string[] | undefined;

const OUTPUT_FLAGS = { output: '-o', voronoi: '--voronoi', diff: '--diff' };

const isWithin = (path: string, place: string | undefined): boolean =>
  place !== undefined && relative(place, path).split('/')[0] !== '..';

/** The closer match wins, since one folder may lie in the other. */
function isAboutReference(path: string, [first = '', second]: readonly string[]): boolean {
  return isWithin(path, second) && (!isWithin(path, first) || !isWithin(first, second));
}

/** Advice must not cost the user a file that is already there. */
function unusedName(path: string, extension: string): string {
  const stem = path.slice(0, path.length - extname(path).length);
  let name = `${stem}.${extension}`;
  for (let count = 2; existsSync(name); count++) name = `${stem}-${count}.${extension}`;
  return name;
}

function otherFormat(extension: string, { verb, options, path = '' }: Situation): string[] | undefined {
  if (verb === 'planes' || (path === options.output && path.startsWith('/dev/'))) return ['--as', extension];
  const [, flag] = Object.entries(OUTPUT_FLAGS).find(([key]) => options[key] === path) ?? [];
  const overrides = flag === '-o' && options.as !== undefined ? ['--as', extension] : [];
  return flag ? [flag, unusedName(path, extension), ...overrides] : undefined;
}

const stepsIn = (options: Options, key: string): Step[] => (options[key] ?? []) as Step[];
const isAboutMainOutput = ({ path, options }: Situation): boolean => path === undefined || path === options.output;

const WORDINGS: { [Kind in Remedy['kind']]: Wording<Kind> } = {
  read({ path, settings }, { args, isAboutOutput, ifOffered }) {
    // How to read an output is advice for a later command.
    if (isAboutOutput) return flagsOf(settings);
    if (isAboutReference(path, args)) return ifOffered(flagsOf(settings, {}, 'reference-'));
    return isWithin(path, args[0]) ? ifOffered(flagsOf(settings)) : undefined;
  },
  assume: ({ settings }, { ifOffered }) => ifOffered(flagsOf(settings, {}, 'assume-')),
  'change-step'({ op, settings }, { options, ifOffered }) {
    const key = ['steps', 'then'].find((name) => stepsIn(options, name).some((step) => step.op === op));
    if (!key) return ifOffered(flagsOf(settings));
    const steps = stepsIn(options, key);
    // Of several such steps, we cannot tell which one failed.
    if (steps.filter((step) => step.op === op).length > 1) return undefined;
    return [flagOf(key), JSON.stringify(steps.map((step) => (step.op === op ? { ...step, ...settings } : step)))];
  },
  'add-step'({ step }, situation) {
    const { options, ifOffered } = situation;
    if (!isAboutMainOutput(situation)) return undefined;
    const isLast = situation.verb === 'convert' && options.plane === undefined && options.then === undefined;
    if (isLast && step.op === 'tone' && step.tone) return ['--tone', step.tone];
    if (isLast && step.op === 'plane') return ['--plane', step.name];
    return ifOffered(['--then', JSON.stringify([...stepsIn(options, 'then'), step])]);
  },
  write({ extension, to }, situation) {
    const format = extension ? otherFormat(extension, situation) : [];
    if (!format || (to && !isAboutMainOutput(situation))) return undefined;
    return situation.ifOffered([...format, ...(to ? ['--to', to] : [])]);
  },
  'open-sequence': ({ path }) => [path],
  'overwrite-input': (_, { ifOffered }) => ifOffered(['--overwrite-input']),
  'approve-within': ({ folder }, { ifOffered }) => ifOffered(['--within', folder]),
};

let running: Command | undefined;

/** Says which verb this process runs. */
export function setCommand(command: Command): void {
  running = command;
}

function situationOf(command: Command, { code, facts }: Problem | Note): Situation {
  // A suite takes its settings from its own file.
  const isSuite = ['check', 'approve'].includes(command.name()) && !existsSync(`${command.args[0]}/.`);
  const offered = isSuite ? ['--within'] : command.options.map(({ long }) => long);
  return {
    verb: command.name(),
    args: command.args.map(inputPath),
    options: command.opts(),
    path: 'path' in facts ? facts.path : undefined,
    isAboutOutput: code === 'reads-back',
    ifOffered: (args) => (args.every((arg) => !arg.startsWith('--') || offered.includes(arg)) ? args : undefined),
  };
}

/** The option whose value is at fault, if the user gave one. */
function faultyOption({ facts, text }: Problem | Note, { options }: Situation): string | undefined {
  const setting = 'setting' in facts ? facts.setting : undefined;
  if (setting === undefined) return undefined;
  const second = `reference${setting.charAt(0).toUpperCase()}${setting.slice(1)}`;
  const given = [setting, second].filter((key) => options[key] !== undefined);
  const key = given.find((each) => text.includes(String(options[each]))) ?? given[0];
  return key && flagOf(key);
}

/** No full stop follows an option, where it would be copied with it. Plain words serve where the verb has none. */
export function inWords(notice: Problem | Note): string {
  if (!running) return withAdvice(notice);
  const situation = situationOf(running, notice);
  const option = faultyOption(notice, situation);
  const text = option ? `${option}: ${notice.text}` : notice.text;
  const ways = notice.remedies.flatMap((remedy): [string, Remedy][] => {
    const args = (WORDINGS[remedy.kind] as Wording<Remedy['kind']>)(remedy, situation);
    return args?.length ? [[args.map(shellWord).join(' '), remedy]] : [];
  });
  if (ways.length === 0) return withAdvice({ ...notice, text });
  if (notice.code === 'reads-back') return `${text} It reads back with ${ways.map(([words]) => words).join(' ')}`;
  return `${text} ${notice.code === 'assumed-coding' ? 'If that is wrong, try' : 'Try'} ${choiceOf(ways)}`;
}
