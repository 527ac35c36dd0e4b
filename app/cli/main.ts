import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { problemOf } from '../model/errors.ts';
import { addSuiteVerbs } from './check.ts';
import { addCompare } from './compare.ts';
import { addInspectors } from './inspect.ts';
import { addMakers } from './make.ts';
import { addOpen } from './open.ts';
import { inWords } from './wording.ts';

const NO_ANSWER = 2;

const program = new Command('planescope')
  .description('See what is really in your image buffers.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => {} });

addOpen(program);
addInspectors(program);
addMakers(program);
addCompare(program);
addSuiteVerbs(program);

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const message = inWords(problemOf(error))
    .replace(/^error: (.*)\n?/, '$1 ')
    .trimEnd();
  process.exitCode = NO_ANSWER;
  console.error(`planescope: ${message}`);
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: message }));
}

/** Electron never exits by itself, so the packaged app waits for this. */
export const finished: Promise<unknown> = program.parseAsync(process.argv, { from: 'node' }).catch(fail);
