// `toMatchImage` for Vitest and Jest: `expect.extend({ toMatchImage })`.
import { writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse as parsePath, resolve } from 'node:path';
import { writeImage } from '../formats/writing.ts';
import type { WordedVerdict } from '../model/checks/verdict.ts';
import { UserError } from '../model/errors.ts';
import type { Image } from '../runtime/addon.ts';
import { withCompute } from '../runtime/compute.ts';
import { type CompareSettings, compare } from './library.ts';
import { copyAtomically, inTemporaryFolder } from './suite/baselines.ts';
import { exists, PICTURES_FOLDER } from './suite/listing.ts';

/** The bytes of an image file, such as a screenshot; its path; or an image. */
export type Received = Uint8Array | string | Image;

export type MatchOptions = Omit<CompareSettings, 'backend' | 'diff' | 'explain'>;

/** Extend the test runner's `Matchers` with this. */
export interface ImageMatchers {
  /** `baseline`, like a `mask` path, is relative to the test file. Await the result. */
  toMatchImage(baseline: string, options?: MatchOptions): Promise<void>;
}

/** What Vitest and Jest both give a matcher. */
interface MatcherContext {
  isNot?: boolean | undefined;
  testPath?: string | undefined;
  snapshotState?: unknown;
}

interface MatcherResult {
  pass: boolean;
  message(): string;
}

/** The runner's own rule for snapshots: write `all` (with --update), only `new` ones, or `none`. */
function updateRule({ snapshotState }: MatcherContext): string {
  const state = snapshotState as { snapshotUpdateState?: string; _updateSnapshot?: string } | undefined;
  const rule = state?.snapshotUpdateState ?? state?._updateSnapshot ?? 'none';
  return rule === 'new' && process.env.CI ? 'none' : rule;
}

/** The received image as a file that could become the baseline. */
async function stage(received: Received, path: string): Promise<string> {
  if (typeof received === 'string') return received;
  // Jest runs tests in a realm of their own, where `instanceof` fails.
  if (ArrayBuffer.isView(received)) await writeFile(path, received);
  else if (received?.planes)
    await withCompute('cpu', (compute) => writeImage(compute, received, path, { exact: true }));
  else
    throw new UserError(
      'invalid',
      'toMatchImage needs the bytes of an image file, a path or an image; is an await missing?',
    );
  return path;
}

const describe = ({ reasons, explanations, notes }: WordedVerdict): string[] => [
  ...reasons,
  ...explanations.map(({ summary }) => summary),
  ...notes,
];

export async function toMatchImage(
  this: MatcherContext,
  received: Received,
  baseline: string,
  options: MatchOptions = {},
): Promise<MatcherResult> {
  const fromTest = (path: string): string => resolve(dirname(this.testPath ?? '.'), path);
  const path = fromTest(baseline);
  const mask = typeof options.mask === 'string' ? { mask: fromTest(options.mask) } : {};
  const settings = { ...options, ...mask, backend: 'cpu' } as const;
  const rule = this.isNot ? 'none' : updateRule(this);
  const isNew = !(await exists(path));
  if (isNew && rule === 'none')
    throw new UserError(
      'missing-file',
      `There is no baseline ${path}; have the test runner update its snapshots to write it.`,
      { path },
    );

  return inTemporaryFolder(async (folder) => {
    const staged = (): Promise<string> => stage(received, join(folder, basename(path)));
    const actual = (received as Image | undefined)?.planes ? (received as Image) : await staged();
    const matched = { pass: true, message: () => `Expected the image not to match ${path}.` };
    if (!isNew && (await compare(actual, path, settings)).pass) return matched;
    if (this.isNot) return { pass: false, message: () => '' };

    const file = await staged();
    if (isNew || rule === 'all') {
      const [objection] = [await compare(actual, file), await compare(actual, file, settings)].flatMap(
        ({ reasons }) => reasons,
      );
      if (objection)
        throw new UserError('unfit-baseline', `${path} cannot serve as the baseline. ${objection}`, { path });
      await copyAtomically(file, path);
      return matched;
    }
    const { dir, name, ext } = parsePath(path);
    const [copy, diff] = [`${name}.actual${ext}`, `${name}.diff.png`].map((each) =>
      join(dir, PICTURES_FOLDER, each),
    ) as [string, string];
    await copyAtomically(file, copy);
    const verdict = await compare(actual, path, { ...settings, explain: true, diff });
    const pictures = [`Actual: ${copy}`, ...(verdict.channels.length > 0 ? [`Difference: ${diff}`] : [])];
    return {
      pass: false,
      message: () => [`The image does not match ${path}.`, ...describe(verdict), ...pictures].join('\n'),
    };
  });
}
