import type { CheckResult } from '../model/checks/results.ts';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** Shows a bar on a terminal while `work` reports results, and clears it afterwards. */
export async function withProgress<T>(
  total: number,
  work: (onResult?: (result: CheckResult) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work();
  let [done, unpassed] = [0, 0];
  const draw = (): void => {
    const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(`${CLEAR_LINE}${bar} ${done}/${total}${unpassed > 0 ? `, ${unpassed} not passed` : ''}`);
  };
  draw();
  return work(({ status }) => {
    done++;
    if (status !== 'passed') unpassed++;
    draw();
  }).finally(() => process.stderr.write(CLEAR_LINE));
}
