import { expect, test, vi } from 'vitest';
import { UserError } from '../../app/model/errors.ts';
import { Latest } from '../../renderer/parts/latest.ts';

test('of the jobs that arrive while one runs, only the newest follows, and none runs twice', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const [started, outcomes] = [[], []];
  const latest = new Latest((outcome) => outcomes.push(outcome));
  const run = async (key: string) => {
    started.push(key);
    if (key === 'c') throw new UserError('empty-side', 'Nothing is inside.', { threshold: 1 });
    return key;
  };
  for (const key of ['a', 'a', 'b', 'c']) latest.want({ key, run: () => run(key) });
  expect(started).toEqual(['a']);
  vi.useRealTimers();
  await expect.poll(() => outcomes).toMatchObject([{ value: 'a' }, { error: { code: 'empty-side' } }]);
  expect(started).toEqual(['a', 'c']);
});
