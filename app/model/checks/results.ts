// What a run of many checks gives.
import type { Problem } from '../errors.ts';
import { type Recipe, sourcesOf } from '../recipe.ts';
import { filesOfSource } from '../source.ts';
import type { Comparison } from './tolerance.ts';
import { type Verdict, type WordedVerdict, type Wording, wordedVerdict } from './verdict.ts';

export const STATUSES = ['passed', 'failed', 'new', 'missing'] as const;
/** `new` has no baseline yet, and `missing` has no actual file. */
export type Status = (typeof STATUSES)[number];

/** One pair of files. Its `reference` is the baseline, and its paths are absolute. */
export interface Check extends Comparison {
  /** Unique in its suite. */
  name: string;
}

export interface CheckResult extends Check {
  status: Status;
  /** Why it did not pass, a sentence each. */
  reasons: string[];
  /** Greater is worse. */
  severity: number;
  /** Absent where a file is absent or unreadable, and where byte-equal files passed without being decoded. */
  verdict?: Verdict;
  /** The error that kept the check from a verdict. It is the one reason. */
  problem?: Problem;
  ms: number;
}

/** A result as JSON, reports and the library give it. */
export interface WordedResult extends Omit<CheckResult, 'verdict' | 'problem'> {
  verdict?: WordedVerdict;
}

export const wordedResult = ({ verdict, problem, ...result }: CheckResult, say: Wording): WordedResult => ({
  ...result,
  ...(problem && { reasons: [say(problem)] }),
  ...(verdict && { verdict: wordedVerdict(verdict, say) }),
});

/** The file or folder that one side of a check starts from. Listing and approving work on files, not on sources. */
export const fileOf = ({ source }: Recipe): string => source.path;

export const withFile = (recipe: Recipe, path: string): Recipe => ({ ...recipe, source: { ...recipe.source, path } });

/** Every file that a check reads, its baseline first. */
export const filesOf = ({ reference, actual, mask }: Omit<Comparison, 'options'>): string[] =>
  [reference, actual, mask].flatMap((recipe) => (recipe ? sourcesOf(recipe).flatMap(filesOfSource) : []));

type Ranked = Pick<CheckResult, 'name' | 'severity'>;

export const worstFirst = (a: Ranked, b: Ranked): number =>
  b.severity - a.severity || Number(a.name > b.name) - Number(a.name < b.name);

export function namesByStatus(results: readonly Pick<CheckResult, 'name' | 'status'>[]): Record<Status, string[]> {
  const names: Record<Status, string[]> = { passed: [], failed: [], new: [], missing: [] };
  for (const { name, status } of results) names[status].push(name);
  return names;
}

/** Such as `12 passed, 1 failed, 0 new, 0 missing`. */
export const tally = (names: Record<Status, string[]>): string =>
  STATUSES.map((status) => `${names[status].length} ${status}`).join(', ');

export interface Report {
  version: 1;
  /** Tells the suite from others: a hash of the names of all its checks, in every shard. */
  digest: string;
  /** `index` counts from 0. */
  shard: { index: number; count: number };
  results: WordedResult[];
}
