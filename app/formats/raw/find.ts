// Finds the layout of a raw file that was given none: from its name, and else from its content.
import { basename, dirname, resolve } from 'node:path';
import { UserError } from '../../model/errors.ts';
import { type LayoutCandidate, type LayoutGuesses, UNKNOWN_LAYOUT } from '../../model/raw/guess.ts';
import { countFrames, formatRaw, planLayout, RAW_SYNTAX, type RawLayout, settleStep } from '../../model/raw/layout.ts';
import { hintsIn, type NameHints } from '../../model/raw/names.ts';
import { type InputFile, withFile } from '../input.ts';

const PRINTED_CANDIDATES = 4;

interface Named extends LayoutCandidate {
  layout: RawLayout;
}

const hintsOf = ({ path }: InputFile): NameHints => hintsIn(basename(path), basename(dirname(resolve(path))));

function describe(given: RawLayout, bytes: number, score: number, from: LayoutCandidate['from']): Named {
  const layout = settleStep(given, bytes);
  return { layout, raw: formatRaw(layout), score, from, ...countFrames(planLayout(layout), bytes) };
}

/** The layouts that the name allows, whether or not they suit the file's size. */
function namedLayouts({ size, padding, formats }: NameHints, bytes: number): Named[] {
  if (!size) return [];
  // With no format named, only a file of one byte a pixel leaves no doubt.
  const allowed = formats.length === 0 && bytes === size.width * size.height ? ['gray'] : formats;
  return allowed.flatMap((format) => {
    try {
      return [describe({ format, ...size, ...padding }, bytes, 1, 'name')];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

const isExact = ({ frames, leftOver }: LayoutCandidate): boolean => frames > 0 && leftOver === 0;

/** The named layout that the file bears out, or else why there is none. */
async function judgeName(file: InputFile, named: Named[]): Promise<Named | string> {
  const [usual] = named;
  if (!usual) return 'it is in no known format and its name gives no layout';
  const exact = named.filter(isExact);
  if (exact.length === 0) {
    return usual.frames > 0
      ? `its name says ${usual.raw}, but ${usual.leftOver} bytes are left over after ${usual.frames === 1 ? 'one frame' : `${usual.frames} frames`}`
      : `its name says ${usual.raw}, but its ${file.size} bytes are less than one frame`;
  }
  if (exact.length === 1 && exact[0] === usual) return usual;
  const { bestOf } = await import('./guess/index.ts');
  const best =
    exact[
      await bestOf(
        file,
        exact.map(({ layout }) => layout),
      )
    ];
  return best === usual ? usual : `its name suggests ${usual.raw}, but its content does not`;
}

async function candidatesFor(
  file: InputFile,
  hints: NameHints,
  verdict: Named | string,
  only?: string,
): Promise<LayoutCandidate[]> {
  const { rankLayouts } = await import('./guess/index.ts');
  const ranked = await rankLayouts(file, only ? { ...hints, formats: [only] } : hints, only !== undefined);
  const fromContent = ranked.map(({ layout, score }) => describe(layout, file.size, score, 'content'));
  const [usual] = namedLayouts(hints, file.size);
  const all =
    typeof verdict === 'string'
      ? [...fromContent.slice(0, 2), ...(usual?.frames ? [{ ...usual, score: 0 }] : []), ...fromContent.slice(2)]
      : [verdict, ...fromContent];
  return all
    .filter(
      ({ raw, layout }, index) =>
        all.findIndex((other) => other.raw === raw) === index && (only ?? layout.format) === layout.format,
    )
    .map(({ layout: _, ...candidate }) => candidate);
}

/** Never picks by content: where the name does not settle the layout, the error lists the best candidates. */
export async function layoutFromName(file: InputFile): Promise<{ layout: RawLayout; notes: string[] }> {
  const hints = hintsOf(file);
  const named = namedLayouts(hints, file.size);
  const verdict = await judgeName(file, named);
  if (typeof verdict !== 'string') {
    const isStated = hints.formats.length === 1;
    return {
      layout: verdict.layout,
      notes: isStated
        ? []
        : [`${file.path} is assumed to be ${verdict.raw}, as its name does not state the whole format.`],
    };
  }
  const best = (await candidatesFor(file, hints, verdict))
    .slice(0, PRINTED_CANDIDATES)
    .map(({ raw }) => `--raw ${raw}`);
  const advice = best.length > 0 ? `the likeliest first: ${best.join(' or ')}` : `give one with --raw ${RAW_SYNTAX}`;
  throw new UserError('unknown-layout', `${file.path} ${UNKNOWN_LAYOUT}, as ${verdict}; ${advice}`, {
    path: file.path,
  });
}

/** With `format`, only layouts of that pixel format. */
export function guessLayouts(path: string, format?: string): Promise<LayoutGuesses> {
  return withFile(path, async (file) => {
    const hints = hintsOf(file);
    const verdict = await judgeName(file, namedLayouts(hints, file.size));
    return { bytes: file.size, candidates: await candidatesFor(file, hints, verdict, format) };
  });
}
