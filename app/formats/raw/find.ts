// Finds the layout of a raw file that was given none: from its name, and else from its content.
import { UserError } from '../../model/errors.ts';
import type { LayoutCandidate, LayoutGuesses } from '../../model/raw/guess.ts';
import { countFrames, formatRaw, planLayout, RAW_SYNTAX, type RawLayout, settleStep } from '../../model/raw/layout.ts';
import type { NameHints } from '../../model/raw/names.ts';
import { type InputFile, withFile } from '../input.ts';
import { hintsAt } from './named.ts';

const OFFERED = 4;

interface Named extends LayoutCandidate {
  layout: RawLayout;
}

function describe(given: RawLayout, bytes: number, score: number, from: LayoutCandidate['from']): Named {
  const layout = settleStep(given, bytes);
  return { layout, raw: formatRaw(layout), score, from, ...countFrames(planLayout(layout), bytes) };
}

/** The layouts that the name allows, whether or not they suit the file's size. */
function namedLayouts({ size, padding, formats }: NameHints, bytes: number): Named[] {
  if (!size) return [];
  return (formats.length > 0 ? formats : ['gray']).flatMap((format) => {
    try {
      return [describe({ format, ...size, ...padding }, bytes, 1, 'name')];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

/** Those that people mean by such a name. Where it names no format, only one frame of grey leaves no doubt. */
const usualAmong = (named: Named[], { usual }: NameHints): Named[] =>
  named.filter(({ layout, frames, leftOver }) =>
    usual.length > 0 ? usual.includes(layout.format) : /^(gray|y1.p)/.test(layout.format) && frames === 1 && !leftOver,
  );

const isExact = ({ frames, leftOver }: LayoutCandidate): boolean => frames > 0 && leftOver === 0;

function misfit({ raw, frames, leftOver }: Named, bytes: number): string {
  return frames > 0
    ? `its name says ${raw}, but ${leftOver} bytes are left over after ${frames === 1 ? 'one frame' : `${frames} frames`}`
    : `its name says ${raw}, but its ${bytes} bytes are less than one frame`;
}

/** The named layout that the file bears out, or else why there is none. */
async function judgeName(file: InputFile, hints: NameHints): Promise<Named | string> {
  if (hints.fault) return hints.fault;
  const named = namedLayouts(hints, file.size);
  const usuals = usualAmong(named, hints);
  const usual = usuals.find(isExact);
  if (!usuals[0]) return 'it is in no known format and its name gives no layout';
  if (!usual) return misfit(usuals[0], file.size);
  const rivals = named.filter((other) => other !== usual && isExact(other)).map(({ layout }) => layout);
  const isBelied = rivals.length > 0 && (await (await import('./guess/index.ts')).belies(file, usual.layout, rivals));
  return isBelied ? `its name suggests ${usual.raw}, but its content does not` : usual;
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
  const [usual] = usualAmong(namedLayouts(hints, file.size), hints);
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

/** Never picks by content: where the name does not settle the layout, the error offers the best candidates. */
export async function layoutFromName(
  file: InputFile,
  hints: NameHints,
): Promise<{ layout: RawLayout; notes: string[] }> {
  const { path } = file;
  const verdict = await judgeName(file, hints);
  if (typeof verdict !== 'string') {
    const assumed = `${path} is assumed to be ${verdict.raw}, as its name does not state the whole format.`;
    return { layout: verdict.layout, notes: hints.formats.length === 1 ? [] : [assumed] };
  }
  const best = (await candidatesFor(file, hints, verdict)).slice(0, OFFERED);
  throw new UserError(
    'unknown-layout',
    `${path} needs a raw layout, as ${verdict}.${best.length > 0 ? '' : ` Its form is ${RAW_SYNTAX}.`}`,
    { path },
    best.map(({ raw }) => ({ kind: 'read', path, settings: { raw } })),
  );
}

/** With `format`, only layouts of that pixel format. */
export function guessLayouts(path: string, format?: string): Promise<LayoutGuesses> {
  return withFile(path, async (file) => {
    const hints = hintsAt(path);
    const verdict = await judgeName(file, hints);
    return { bytes: file.size, candidates: await candidatesFor(file, hints, verdict, format) };
  });
}
