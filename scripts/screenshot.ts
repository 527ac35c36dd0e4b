import { program } from 'commander';
import { launch } from '../test/e2e/support/launch.ts';

program
  .description('Takes a picture of the built window on a display of its own.')
  .argument('<picture>', 'the PNG file to write')
  .argument('[args...]', 'files and options, as for `planescope open`')
  .option('--size <WxH>', 'size of the page', '1280x720')
  .option('--scale <factor>', 'display scale', Number, 1)
  .option('--wait <ms>', 'time for the panes to draw', Number, 3000)
  .allowUnknownOption()
  .parse();

const [path, ...args] = program.args;
const { size, scale, wait } = program.opts();
const { page, errors, close } = await launch({ args, scale, size: size.split('x').map(Number) });
await page.waitForTimeout(wait);
await page.screenshot({ path });
for (const error of errors) console.error(error);
await close();
