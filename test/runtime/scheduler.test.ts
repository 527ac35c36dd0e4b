import { getEventListeners } from 'node:events';
import { stat } from 'node:fs/promises';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { addon, threadCount } from '../../app/runtime/addon.ts';
import { combine, readPlane } from '../../app/runtime/planes.ts';
import { raisePriority } from '../../app/runtime/scheduler.ts';
import { endlessJob, filled, slowJob, workAt } from './jobs.ts';

const setUp = workAt();
const endless = await endlessJob(setUp);
/** Too large to be done on the spot. */
const plane = () => filled(setUp, 1024, 1024, 0);
const fill = (compute, target, offset = 1) => combine(compute, [], target, { offset });

let blockers = [];

/** Takes up threads until the function that it gives is called. */
function block(priority: string, count: number) {
  const compute = workAt(priority);
  const ends = Promise.allSettled(Array.from({ length: count }, () => compute.run('peak', endless)));
  const stop = () => {
    compute.abort();
    return ends;
  };
  blockers.push(stop);
  return stop;
}

beforeEach(() => addon.setThreads(1));
afterEach(async () => {
  await Promise.all(blockers.map((stop) => stop()));
  blockers = [];
  addon.setThreads(threadCount);
});

describe('the queue', () => {
  test('starts the most urgent first, whatever the order of arrival', async () => {
    const arrivals = ['background', 'normal', 'background', 'screen', 'normal', 'screen'];
    const targets = await Promise.all(arrivals.map(plane));
    const stop = block('screen', 4);
    const ended = [];
    const all = arrivals.map((priority, i) => fill(workAt(priority), targets[i]).then(() => ended.push(priority)));
    await Promise.all([stop(), ...all]);
    expect(ended).toEqual(['screen', 'screen', 'normal', 'normal', 'background', 'background']);
  });

  test('keeps neither a kernel, a download nor a file operation behind less urgent work', async () => {
    const target = await plane();
    block('background', 8);
    block('normal', 8);
    const screen = workAt('screen');
    await fill(screen, target, 7);
    expect((await readPlane(screen, target)).every((sample) => sample === 7)).toBe(true);
    expect((await stat('.')).isDirectory()).toBe(true);
  });

  test('lets raised work pass what it was waiting behind', async () => {
    const [raised, left] = [await plane(), await plane()];
    block('normal', 4);
    const [first, second] = [workAt('background'), workAt('background')];
    let waiting = true;
    const staying = fill(first, left).finally(() => {
      waiting = false;
    });
    const passing = fill(second, raised);
    raisePriority(second.context, 'screen');
    await passing;
    expect(waiting).toBe(true);
    raisePriority(second.context, 'background');
    expect(second.context.priority).toBe('screen');
    first.abort();
    await expect(staying).rejects.toThrow();
  });

  test('drops cancelled jobs unrun, with the reason, and keeps one listener on their signal', async () => {
    const target = await plane();
    const stop = block('normal', 4);
    const compute = workAt();
    const jobs = [...Array.from({ length: 20 }, () => fill(compute, target)), compute.download(target)];
    expect(getEventListeners(compute.context.signal, 'abort')).toHaveLength(1);
    const reason = new Error('No longer wanted');
    compute.abort(reason);
    jobs.push(fill(compute, target));
    for (const outcome of await Promise.allSettled(jobs)) expect(outcome.reason).toBe(reason);
    await stop();
    expect((await readPlane(setUp, target)).some(Boolean)).toBe(false);
  });
});

describe.each([1, 3])('between bands, on %i threads', (threads) => {
  beforeEach(() => addon.setThreads(threads));

  async function started(compute, { job, rowsDone }) {
    const running = compute.run('resample', job);
    while ((await rowsDone()) === 0) await new Promise((resolve) => setTimeout(resolve, 1));
    return { running };
  }

  test('a running kernel stops early, and frees what it took', async () => {
    const slow = await slowJob(setUp);
    const before = addon.memoryInUse().host;
    const compute = workAt();
    const { running } = await started(compute, slow);
    compute.abort('enough');
    await expect(running).rejects.toBe('enough');
    expect(await slow.rowsDone()).toBeLessThan(slow.rows / 2);
    expect(addon.memoryInUse().host).toBeLessThanOrEqual(before);
  });

  test.each(['started', 'raised'])('a running kernel gives way to one that is %s later, then ends', async (how) => {
    const [early, late] = [await slowJob(setUp), await slowJob(setUp)];
    const { running } = await started(workAt('background'), early);
    const compute = workAt(how === 'started' ? 'screen' : 'background');
    const urgent = compute.run('resample', late.job);
    raisePriority(compute.context, 'screen');
    await urgent;
    expect(await early.rowsDone()).toBeLessThan(early.rows / 2);
    await running;
    expect([await early.rowsDone(), await late.rowsDone()]).toEqual([early.rows, late.rows]);
  });
});
