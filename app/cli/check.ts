// The verbs for many checks at once. Their work is in suites.ts, which other verbs need not load.

import type { Command } from 'commander';
import { sourceSchema } from '../model/source.ts';
import { addComparisonOptions } from './comparison-options.ts';
import { LAYER_OPTIONS } from './files.ts';
import { addOptions, type Options } from './schema-options.ts';
import { addVerb, runVerb } from './verb.ts';

const TARGET = '(SUITE | ACTUAL_DIR BASELINE_DIR)';

type Work = 'check' | 'approve' | 'merge';

const actionFor = (work: Work) => (paths: string[], options: Options) =>
  runVerb(options, async (run) => (await import('./suites.ts'))[work](run, paths, options));

function addFolderOptions(command: Command): Command {
  command.optionsGroup('With two folders:').option('--raw <LAYOUT>', 'the layout of the raw files');
  addOptions(command, LAYER_OPTIONS);
  return addComparisonOptions(
    addOptions(command, { frame: sourceSchema.shape.frame.describe('only this frame, from 0') }),
  );
}

const addReportOptions = (command: Command): Command =>
  command
    .option('--report <DIR>', 'write index.html and report.json, with pictures and explanations')
    .option('--junit <FILE>', 'write JUnit XML');

/** Before the options are parsed, since a slip in one of them fails the run too. */
async function removeOldResults(program: Command, verb: Command): Promise<void> {
  const args = program.args.slice(1);
  if (!['check', 'merge'].includes(verb.name()) || !args.some((arg) => /^--(junit|report)/.test(arg))) return;
  await (await import('./suites.ts')).removeOldResults(args, verb.name() === 'merge');
}

export function addSuiteVerbs(program: Command): void {
  program.hook('preSubcommand', removeOldResults);
  const check = addReportOptions(addVerb(program, 'check <PATH...>', 'check a suite, or two folders'))
    .usage(`${TARGET} [options]`)
    .option('--shard <I/N>', 'run one of N parts; I counts from 0, and N/N is the same as 0/N')
    .option('--diff <DIR>', 'write a picture of the changes for each failure, as NAME.diff.png')
    .option('--explain', 'test the usual mistakes on each failure');
  addFolderOptions(check).action(actionFor('check'));

  const approve = addVerb(program, 'approve <PATH...>', 'make actual files the new baselines')
    .usage(`${TARGET} [NAME...] [options]`)
    .option('--prune', 'delete the baselines that have no actual file')
    .option('--within <DIR>', "the folder that may be written in (default: the suite's, or BASELINE_DIR)");
  addFolderOptions(approve).action(actionFor('approve'));

  addReportOptions(addVerb(program, 'merge <REPORT_DIR...>', 'join the reports of all shards')).action(
    actionFor('merge'),
  );
}
