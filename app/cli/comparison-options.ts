// The options that say what a comparison looks at, and what it overlooks.
import { type Command, Option } from 'commander';
import {
  type CompareOptions,
  compareOptionsSchema,
  LIMIT_NAMES,
  type LimitName,
  limitsSchema,
  type Tolerance,
  toleranceSchema,
} from '../model/checks/tolerance.ts';
import { flagOf } from '../model/command-line.ts';
import { rectSchema } from '../model/geometry.ts';
import { addOptions, type Options, optionFor, pick } from './schema-options.ts';

const { channel, ignoreAlpha, roi, ssim, frameOffset } = compareOptionsSchema.shape;
const { perceptual, countAntialiasing } = toleranceSchema.shape;
const SCOPE = { channel, ignoreAlpha, roi, ssim, frameOffset };
const PERCEPTION = { perceptual, countAntialiasing };

type GivenLimit = [plane: string | undefined, value: number];

function limitOption(name: LimitName): Option {
  const single = optionFor(name, limitsSchema.shape[name]);
  return new Option(`${flagOf(name)} <[PLANE=]VALUE>`, single.description).argParser<GivenLimit[]>(
    (text, earlier = []) => {
      const [, plane, value = ''] = /^(?:(.*)=)?(.*)$/s.exec(text) ?? [];
      const isPercent = name === 'maxShare' && /\d%$/.test(value);
      const number = single.parseArg?.(isPercent ? String(Number(value.slice(0, -1)) / 100) : value, 0) as number;
      return [...earlier, [plane, number]];
    },
  );
}

export function addComparisonOptions(command: Command): Command {
  const rectangle = optionFor('ignore', rectSchema.describe('leave this rectangle out; repeat for more'));
  const parseRectangle = rectangle.parseArg as (text: string) => unknown;
  command
    .option('--reference-raw <LAYOUT>', 'the layout of the second file (default: --raw, if that file is raw)')
    .option('--mask <FILE>', 'compare only where this image is neither black nor transparent')
    .addOption(rectangle.argParser<unknown[]>((text, earlier = []) => [...earlier, parseRectangle(text)]));
  addOptions(command, SCOPE);
  for (const name of LIMIT_NAMES) command.addOption(limitOption(name));
  return addOptions(command, PERCEPTION);
}

/** Only what the user gave, so it is empty for an exact comparison of everything. */
export function compareOptionsFrom(options: Options): CompareOptions {
  const tolerance: Tolerance = pick(options, PERCEPTION);
  for (const name of LIMIT_NAMES) {
    for (const [plane, value] of (options[name] ?? []) as GivenLimit[]) {
      if (plane === undefined) tolerance[name] = value;
      else tolerance.planes = { ...tolerance.planes, [plane]: { ...tolerance.planes?.[plane], [name]: value } };
    }
  }
  return {
    ...pick(options, { ...SCOPE, ignore: rectSchema }),
    ...(Object.keys(tolerance).length > 0 && { tolerance }),
  };
}
