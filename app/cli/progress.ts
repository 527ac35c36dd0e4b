import type { CheckResult } from '../model/checks/results.ts';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';
const FRAMES_DRAWN_EVERY_MS = 100;
const FRAMES_DRAWN_AFTER_MS = 500;

function draw(done: number, total: number, words: string): void {
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
  process.stderr.write(`${CLEAR_LINE}${bar} ${done}/${total}${words}`);
}

const clear = (): boolean => process.stderr.write(CLEAR_LINE);

/** Shows a bar on a terminal while `work` reports results, and clears it afterwards. */
export async function withProgress<T>(
  total: number,
  work: (onResult?: (result: CheckResult) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work();
  let [done, unpassed] = [0, 0];
  draw(done, total, '');
  return work(({ status }) => {
    if (status !== 'passed') unpassed++;
    draw(++done, total, unpassed > 0 ? `, ${unpassed} not passed` : '');
  }).finally(clear);
}

export type OnFrames = (progress: { done: number; total: number; stage?: string }) => void;

/** The same for the frames of a clip, once it has proved long. */
export async function withFrameProgress<T>(work: (onFrames?: OnFrames) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  let [next, hasDrawn] = [performance.now() + FRAMES_DRAWN_AFTER_MS, false];
  return work(({ done, total, stage }) => {
    if (performance.now() < next) return;
    [next, hasDrawn] = [performance.now() + FRAMES_DRAWN_EVERY_MS, true];
    draw(done, total, stage ? ` frames, ${stage}` : ' frames');
  }).finally(() => hasDrawn && clear());
}
