import type { Command } from 'commander';
import { hasCode, UserError } from '../model/errors.ts';
import { inputPath } from './files.ts';
import type { Options } from './schema-options.ts';

function adviseHelp(error: unknown): never {
  if (!hasCode(error, 'no-display')) throw error;
  const advice = 'The command line needs none: try `planescope --help` (`npx planescope --help` in a checkout).';
  throw new UserError('no-display', `${error.message} ${advice}`);
}

/** Its options are checked only once it runs, which keeps the window's schemas out of every other verb's start-up. */
export function addOpen(program: Command): void {
  program
    .command('open [FILE...]', { isDefault: true })
    .description('open the window, on files, folders or a saved workspace (the default)')
    .option('--workspace <NAME>', 'how to arrange the panes: view, planes, resize, distance, compare, review')
    .option('--raw <LAYOUT>', 'the layout of raw files: FORMAT:WxH[,pitch=BYTES][,rows=N][,offset=BYTES]')
    .option('--reference-raw <LAYOUT>', 'the layout of the second file, where it differs')
    .option('--frame <N>', 'the frame of a sequence, from 0')
    .option('--layer <NAME>', 'an EXR layer, an array in an archive, a mip level or a further picture')
    .option('--axes <AXES>', "what an array's axes are, as in nchw, nhwc, chw or hwc")
    .option('--backend <NAME>', 'where to compute: auto, cpu, cuda (default: auto)')
    .action(async (paths: string[], options: Options) =>
      (await import('../launch/window.ts')).launchWindow(paths.map(inputPath), options).catch(adviseHelp),
    );
}
