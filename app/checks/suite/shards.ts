import { createHash } from 'node:crypto';
import type { Check, Report } from '../../model/checks/results.ts';
import { UserError } from '../../model/errors.ts';

export type Shard = Report['shard'];
export const WHOLE: Shard = { index: 0, count: 1 };

export const digestOf = (checks: readonly Pick<Check, 'name'>[]): string =>
  createHash('sha256')
    .update(JSON.stringify(checks.map(({ name }) => name).sort()))
    .digest('hex');

/** N/N is the same shard as 0/N, so a matrix that counts from 1 covers every check once too. */
export function parseShard(text: string): Shard {
  const [, index = NaN, count = NaN] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (count >= 1 && index <= count) return { index: index % count, count };
  throw new UserError('invalid', `${text} is no shard: expected I/N, with I from 0 to N - 1, or from 1 to N.`, {
    setting: 'shard',
  });
}

export function takeShard<T>(checks: readonly T[], { index, count }: Shard): T[] {
  const share = checks.filter((_, place) => place % count === index);
  if (share.length > 0) return share;
  throw new UserError(
    'nothing-found',
    `This shard has nothing to check: there are ${count} shards for ${checks.length} checks.`,
  );
}
