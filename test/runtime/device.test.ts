import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createImage, readSamples, signedDistance } from '../../app/index.ts';
import { addon } from '../../app/runtime/addon.ts';
import { onDeviceFull } from '../../app/runtime/backend.ts';
import { together, withCompute } from '../../app/runtime/compute.ts';
import { onMemoryShort } from '../../app/runtime/memory.ts';
import { combine, cropPlane, onlyChannel, readPlane } from '../../app/runtime/planes.ts';
import { hasCuda } from '../support/backends.ts';
import { filled, workAt } from './jobs.ts';

const MIB = 2 ** 20;
const onCuda = () => workAt('normal', { backend: 'cuda', device: 'any', reason: 'test' });
const onDevice = () => addon.memoryInUse().device;
const valuesOf = async (compute, plane) => [...new Set(await readPlane(compute, plane))];

afterEach(() => {
  addon.limitDeviceMemory(2 ** 53);
  vi.restoreAllMocks();
});

test('jobs that find the GPU full run on the CPU, and the user is told once', async () => {
  const told = vi.fn();
  onDeviceFull(told);
  addon.limitDeviceMemory(0);
  await onCuda().use(async (compute) => {
    for (const value of [3, 4])
      expect(await valuesOf(compute, await filled(compute, 999, 999, value))).toEqual([value]);
    expect([told.mock.calls.length, compute.status.backend]).toEqual([1, 'cuda']);
  });
});

test('a kernel that only the CPU has runs there on any backend', async () => {
  await onCuda().use(async (compute) => {
    const [source, target] = [await filled(workAt(), 9, 9, 5), await filled(workAt(), 9, 9, 0)];
    const before = onDevice();
    await compute.run('flip', { source, target, horizontal: true, vertical: false });
    expect([await valuesOf(compute, target), onDevice()]).toEqual([[5], before]);
  });
});

test('a GPU that has failed makes `auto` repeat the work on the CPU', async () => {
  vi.spyOn(addon, 'run').mockRejectedValueOnce(Object.assign(new Error('it fell off'), { fault: 'device-failed' }));
  const outcome = await withCompute('auto', async (compute) => [
    await valuesOf(compute, await filled(compute, 9, 9, 5)),
    compute.status.reason,
  ]);
  expect(outcome).toEqual([[5], 'CUDA failed: it fell off']);
});

test.skipIf(hasCuda)('without a GPU, a CUDA kernel fails with a code', async () => {
  await expect(filled(onCuda(), 9, 9, 5)).rejects.toMatchObject({ fault: 'device-failed' });
});

describe.skipIf(!hasCuda)('on a real GPU', () => {
  test('a job that does not fit leaves nothing there, and the next that fits goes back', () =>
    onCuda().use(async (compute) => {
      const before = onDevice();
      addon.limitDeviceMemory(before + 24 * MIB);
      const source = await filled(workAt(), 4096, 4096, 2);
      const target = onlyChannel(compute.plane(source));
      await combine(compute, [source], target, { offset: 1 });
      expect([await valuesOf(compute, target), onDevice()]).toEqual([[3], before]);
      const small = await filled(compute, 4096, 4096, 6);
      expect(onDevice() - before).toBeGreaterThanOrEqual(16 * MIB);
      // The CPU takes over with a source that only the GPU holds.
      await combine(compute, [small], target, { offset: 1 });
      expect(await valuesOf(compute, target)).toEqual([7]);
    }));

  test('memory that a cache gives back keeps the job on the GPU', async () => {
    addon.limitDeviceMemory(onDevice() + 24 * MIB);
    const kept = [await filled(onCuda(), 4096, 4096, 1)];
    const told = vi.fn();
    onTestFinished(onDeviceFull(told));
    onTestFinished(onMemoryShort(() => kept.splice(0).map(({ memory }) => addon.release(memory)).length > 0));
    await onCuda().use((compute) => filled(compute, 4096, 4096, 2));
    expect([kept.length, told.mock.calls.length]).toEqual([0, 0]);
  });

  test('both backends may fill parts of one plane at once', () =>
    onCuda().use(async (compute) => {
      for (let round = 1; round <= 20; round++) {
        const plane = await filled(compute, 4096, 2048, 0);
        const parts = Array.from({ length: 8 }, (_, i) =>
          cropPlane(plane, { x: 0, y: 256 * i, width: 4096, height: 256 }),
        );
        await together(parts.map((part, i) => combine(i % 2 ? compute : workAt(), [], part, { offset: round })));
        expect((await readPlane(compute, plane)).every((sample) => sample === round)).toBe(true);
      }
    }));

  test('a subpixel field that is refined in several bands equals that of the CPU', async () => {
    const [width, height] = [8192, 4200];
    const data = new Uint8Array(width * height);
    for (let i = 0; i < data.length; i++)
      data[i] = Math.abs(255 - (((i % width) * 3 + Math.floor(i / width) * 7) % 510));
    const image = createImage({ width, height, data });
    const [onGpu, onHost] = await Promise.all(
      ['cuda', 'cpu'].map(async (backend) => readSamples(await signedDistance(image, { subpixel: true, backend }))),
    );
    expect(onGpu.findIndex((sample, i) => !(Math.abs(sample - onHost[i]) < 1e-3))).toBe(-1);
  });

  test('a cancelled upload leaves its source whole', () =>
    onCuda().use(async (compute) => {
      const source = await filled(workAt(), 16384, 16384, 9);
      const target = onlyChannel(compute.plane(source));
      const cancelled = onCuda();
      const copying = combine(cancelled, [source], target);
      await new Promise((resolve) => setTimeout(resolve, 2));
      cancelled.abort('enough');
      await copying.catch((reason) => expect(reason).toBe('enough'));
      await combine(compute, [source], target);
      expect((await readPlane(compute, target)).indexOf(0)).toBe(-1);
    }));
});
