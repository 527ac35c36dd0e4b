import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { problemOf, UserError } from '../model/errors.ts';
import { STANDARD_ERROR, STANDARD_OUTPUT } from '../system/streams.ts';
import { removeTemporariesOn } from '../system/temporary.ts';
import { addSuiteVerbs } from './check.ts';
import { addCompare } from './compare.ts';
import { addDraw } from './draw.ts';
import { addExamine } from './examine.ts';
import { addInspectors } from './inspect.ts';
import { addMakers } from './make.ts';
import { addOpen } from './open.ts';
import { print } from './terminal.ts';
import { inWords, setCommand } from './wording.ts';

const NO_ANSWER = 2;

/** Help or the version, which is printed like any other answer. */
let help = '';

const program = new Command('planescope')
  .description('See what is really in your image buffers.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => {}, writeOut: (text) => (help += text) })
  .hook('preSubcommand', (_, verb) => setCommand(verb));

addOpen(program);
addInspectors(program);
addMakers(program);
addExamine(program);
addDraw(program);
addCompare(program);
addSuiteVerbs(program);

async function run(): Promise<void> {
  removeTemporariesOn('SIGINT', 'SIGTERM', 'SIGHUP');
  try {
    await program.parseAsync(process.argv, { from: 'node' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return print(STANDARD_OUTPUT, help.trimEnd().split('\n'));
    throw new UserError('invalid', error.message.replace(/^error: /, '').replace('\n(Did you', ' (Did you'));
  }
}

async function fail(error: unknown): Promise<void> {
  process.exitCode = NO_ANSWER;
  const problem = problemOf(error);
  const message = inWords(problem);
  const json = process.argv.includes('--json') ? [JSON.stringify({ error: message, code: problem.code })] : [];
  // Where printing is what failed, the status still tells.
  await Promise.allSettled([print(STANDARD_ERROR, [`planescope: ${message}`])]);
  await Promise.allSettled([print(STANDARD_OUTPUT, json)]);
}

/** Electron never exits by itself, so the packaged app waits for this. */
export const finished: Promise<unknown> = run().catch(fail);
