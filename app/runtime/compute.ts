import type { Size } from '../model/geometry.ts';
import { type PlaneInfo, rowBytes } from '../model/image.ts';
import { checkPitch } from '../model/limits.ts';
import type { BackendChoice, BackendStatus } from '../model/queries.ts';
import { bytesPerSample } from '../model/samples.ts';
import {
  addon,
  type Image,
  isDeviceFault,
  type Jobs,
  type Kernels,
  type Memory,
  type Plane,
  type Table,
} from './addon.ts';
import { onCpu, repaysCuda, requireBackend, tryCuda } from './backend.ts';

const PITCH_ALIGNMENT = 64;

export type PlaneShape = Size & Pick<PlaneInfo, 'channels' | 'type'> & Partial<PlaneInfo>;

/** One piece of work on one backend. It owns the memory that the work allocates, until `use` ends. */
export class Compute {
  private readonly owned = new Set<Memory | Table>();

  /** With `mayMove`, work that proves large moves to the GPU. */
  constructor(
    public status: BackendStatus,
    private readonly mayMove = false,
  ) {}

  run<Name extends keyof Jobs>(kernel: Name, job: Jobs[Name]): Promise<void> {
    const kernels: Kernels = addon;
    return kernels[kernel](job, this.status.backend);
  }

  /** Says what the next kernels would cost one core, and the bytes that they would move to and from the GPU. */
  async expect(coreSeconds: number, bytes: number): Promise<void> {
    if (this.mayMove && repaysCuda(coreSeconds, bytes)) this.status = await tryCuda();
  }

  own<Handle extends Memory | Table>(handle: Handle): Handle {
    this.owned.add(handle);
    return handle;
  }

  /** A new plane with arbitrary content. */
  plane(shape: PlaneShape, pitch?: number): Plane {
    const { width, height, channels, type, subsampling = [1, 1] } = shape;
    const least = rowBytes(shape);
    const rowPitch = pitch ?? Math.ceil(least / PITCH_ALIGNMENT) * PITCH_ALIGNMENT;
    checkPitch(channels.join(''), rowPitch, least, bytesPerSample(type));
    const memory = this.own(addon.allocate(rowPitch * height));
    return { width, height, channels, type, subsampling, pitch: rowPitch, memory, offset: 0 };
  }

  table(numbers: Parameters<typeof addon.table>[0]): Table {
    return this.own(addon.table(numbers));
  }

  /** Lets an image outlive this work. */
  keep(image: Image): Image {
    for (const plane of image.planes) this.owned.delete(plane.memory);
    return image;
  }

  /** Runs `work`, and frees what it allocated and did not keep. */
  async use<T>(work: (compute: Compute) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } finally {
      for (const handle of this.owned) addon.release(handle);
      this.owned.clear();
    }
  }

  /** Makes an image, and frees at once whatever else that took. */
  async step(make: (compute: Compute) => Promise<Image>): Promise<Image> {
    const inner = new Compute(this.status, this.mayMove);
    return inner.use(async () => {
      const image = await make(inner);
      for (const { memory } of image.planes) if (inner.owned.delete(memory)) this.own(memory);
      this.status = inner.status;
      return image;
    });
  }
}

/** One-off work, for the command line and the library. With `auto`, a fault of the GPU repeats it on the CPU. */
export async function withCompute<T>(choice: BackendChoice, work: (compute: Compute) => Promise<T>): Promise<T> {
  if (choice !== 'auto') return new Compute(await requireBackend(choice)).use(work);
  try {
    return await new Compute(onCpu('the job is too small to repay a GPU'), true).use(work);
  } catch (error) {
    if (!isDeviceFault(error)) throw error;
    return new Compute(onCpu(`CUDA failed: ${error.message}`)).use(work);
  }
}

/** Like `Promise.all`, but nothing is still running when it throws, and the error is always the earliest's. */
export async function together<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
