import { mkdirSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ImageCache } from '../../app/engine/cache.ts';
import { createImage, resize } from '../../app/index.ts';
import { addon } from '../../app/runtime/addon.ts';
import { freeInControlGroups } from '../../app/runtime/control-groups.ts';
import { checkMemory, freeMemory, limitMemory, memoryBudget, onMemoryShort } from '../../app/runtime/memory.ts';
import { scratchFolder } from '../support/files.ts';
import { filled, workAt } from './jobs.ts';

const MIB = 2 ** 20;
const scratch = scratchFolder();
const leave = (bytes: number) => limitMemory(addon.memoryInUse().host + bytes);
afterEach(() => limitMemory(Infinity));

test('by default, a plane larger than the machine is refused and not swapped', async () => {
  expect(memoryBudget()).toBeLessThan(totalmem());
  const memory = addon.allocate(Math.min(totalmem(), 2 ** 37));
  const plane = { memory, offset: 0, width: 1, height: 1, pitch: 1, channels: ['y'], type: 'u8' };
  await expect(workAt().download(plane)).rejects.toMatchObject({ name: 'UserError', code: 'no-memory' });
});

test('work past the budget fails with the figures, leaks nothing, and smaller work goes on', async () => {
  const image = createImage({ width: 2, height: 2, data: new Uint8Array(4) });
  leave(16 * MIB);
  await expect(resize(image, { size: { width: 8192, height: 8192 }, backend: 'cpu' })).rejects.toMatchObject({
    code: 'no-memory',
    message: expect.stringMatching(/^The image does not fit in memory: it needs \d+ MiB, and 1[56] MiB are free\.$/),
  });
  expect(freeMemory()).toBeGreaterThan(15 * MIB);
  expect((await resize(image, { size: { width: 2048, height: 2048 }, backend: 'cpu' })).width).toBe(2048);
  expect(() => createImage({ width: 8192, height: 4096, data: new Uint8Array(32 * MIB) })).toThrow(/does not fit/);
});

test('freed blocks that wait for reuse make way for the budget', async () => {
  await workAt().use((compute) => filled(compute, 8192, 4096, 0));
  leave(40 * MIB);
  await workAt().use(async (compute) => {
    await filled(compute, 8192, 3000, 0);
    const { host, hostIdle } = addon.memoryInUse();
    expect(host + hostIdle).toBeLessThanOrEqual(memoryBudget());
  });
});

test('a cache is asked to give memory back, but not for what could never fit', async () => {
  leave(48 * MIB);
  const kept = [await filled(workAt(), 8192, 4096, 0)];
  const giveBack = vi.fn(() => kept.splice(0).map(({ memory }) => addon.release(memory)).length > 0);
  onTestFinished(onMemoryShort(giveBack));
  expect(() => checkMemory('huge.png', 2 ** 40)).toThrow(/^huge.png does not fit in memory: it needs 1,048,576 MiB/);
  expect(giveBack).not.toHaveBeenCalled();
  await workAt().use(async (compute) => {
    await filled(compute, 8192, 4096, 0);
    expect(giveBack.mock.calls).toEqual([['host', expect.any(Number)]]);
    await expect(filled(compute, 8192, 4096, 0)).rejects.toMatchObject({ code: 'no-memory' });
  });
});

test('the image cache gives back its oldest unused images, and only from the place that is short', async () => {
  const cache = new ImageCache(() => Infinity);
  const make = async (compute) => ({ planes: [await filled(compute, 1024, 1024, 0)] });
  const keys = ['in use', 'old', 'newer', 'newest'];
  await workAt().use(async (request) => {
    await cache.get(request, 'in use', make);
    for (const key of keys.slice(1)) await request.scoped((compute) => cache.get(compute, key, make));
    expect(cache.giveBack('device', MIB)).toBe(false);
    expect(cache.giveBack('host', 2 * MIB)).toBe(true);
    expect(keys.filter((key) => cache.has(key))).toEqual(['in use', 'newest']);
    expect([cache.giveBack('host', 9 * MIB), cache.giveBack('host', MIB)]).toEqual([true, false]);
  });
  cache.clear();
});

describe('control groups', () => {
  function freeWith(name: string, memberships: string, groups: Record<string, string | number>) {
    const files = Object.entries(groups).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
    for (const [path, text] of [['proc/self/cgroup', memberships], ...files]) {
      mkdirSync(dirname(scratch(name, path)), { recursive: true });
      writeFileSync(scratch(name, path), `${text}\n`);
    }
    return freeInControlGroups(scratch(name));
  }

  test('version 2: the tightest group above counts, and its file cache is free', () => {
    const groups = {
      'ci/job/memory.max': 'max',
      'ci/memory.max': 1000,
      'ci/memory.current': 900,
      'ci/memory.stat': 'anon 300\nfile 600\nshmem 100\ninactive_anon 50\ninactive_file 300\nactive_file 200',
      'memory.max': 5000,
      'memory.current': 1000,
    };
    expect(freeWith('two', '0::/ci/job', groups)).toBe(600);
  });

  test('version 1, in a container that shows its own group as the root', () => {
    const groups = {
      'memory/memory.limit_in_bytes': 1000,
      'memory/memory.usage_in_bytes': 700,
      'memory/memory.stat': 'inactive_file 1\ntotal_inactive_file 100\ntotal_active_file 50',
    };
    expect(freeWith('one', '5:cpu,cpuacct:/docker/ab\n4:memory:/docker/ab\n0::/', groups)).toBe(450);
  });

  test('without a limit there is none', () => {
    expect(freeWith('none', '4:memory:/', { 'memory/memory.limit_in_bytes': '9223372036854771712' })).toBe(Infinity);
    expect(freeInControlGroups(scratch('nowhere'))).toBe(Infinity);
  });
});
