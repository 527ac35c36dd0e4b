import type { Size } from '../model/geometry.ts';
import { type PlaneInfo, rowBytes } from '../model/image.ts';
import { checkPitch } from '../model/limits.ts';
import type { BackendChoice, BackendStatus } from '../model/queries.ts';
import { bytesPerSample } from '../model/samples.ts';
import { addon, type Image, type Plane, type Table } from './addon.ts';
import { onCpu, repaysCuda, reportDeviceFull, requireBackend, tryCuda } from './backend.ts';
import { isFault } from './faults.ts';
import type { Jobs } from './jobs.ts';
import { type Handle, release, retain } from './ownership.ts';
import { schedule, type Urgency } from './scheduler.ts';

const PITCH_ALIGNMENT = 64;

export type PlaneShape = Size & Pick<PlaneInfo, 'channels' | 'type'> & Partial<PlaneInfo>;

/** What a piece of work shares with the work inside it. */
export interface Context extends Urgency {
  status: BackendStatus;
  /** Work that proves large may move to the GPU. */
  mayMove?: boolean;
  /** Nobody asked for the result, as for a thumbnail, so it gets only a small share of memory. */
  unasked?: boolean;
}

/** One piece of work on one backend. It holds the memory that the work allocates, until `use` ends. */
export class Compute {
  private readonly owned = new Set<Handle>();

  constructor(readonly context: Context) {}

  get status(): BackendStatus {
    return this.context.status;
  }

  /** On this work's backend, if the kernel has that and it has room, and else on the CPU. */
  async run<Name extends keyof Jobs>(kernel: Name, job: Jobs[Name]): Promise<void> {
    try {
      await this.call(() => addon.run(kernel, job, this.status.backend));
    } catch (error) {
      if (!isFault(error, 'device-full')) throw error;
      reportDeviceFull();
      await this.call(() => addon.run(kernel, job, 'cpu'));
    }
  }

  /** Calls a codec or any other slow function of the addon, with this work's priority and signal. */
  call<T>(start: () => Promise<T>): Promise<T> {
    return schedule(this.context, start);
  }

  /** The plane's rows, packed; under 2 GiB. */
  download(plane: Plane): Promise<Buffer> {
    return this.call(() => addon.download(plane));
  }

  /** Says what the next kernels would cost one core, and the bytes that they would move to and from the GPU. */
  async expect(coreSeconds: number, bytes: number): Promise<void> {
    if (this.context.mayMove && repaysCuda(coreSeconds, bytes)) this.context.status = await tryCuda();
  }

  own<Given extends Handle>(handle: Given): Given {
    if (!this.owned.has(handle)) retain(handle);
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

  /** Keeps an image's samples alive for as long as this work lasts. */
  hold(image: Image): Image {
    for (const { memory } of image.planes) this.own(memory);
    return image;
  }

  /** Runs `work`, and lets go of what it allocated. */
  async use<T>(work: (compute: Compute) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } finally {
      for (const handle of this.owned) release(handle);
      this.owned.clear();
    }
  }

  /** Runs a part of the work, and frees its memory as soon as that part ends. */
  scoped<T>(work: (compute: Compute) => Promise<T>): Promise<T> {
    return new Compute(this.context).use(work);
  }

  /** Makes an image, and frees at once whatever else that took. */
  step(make: (compute: Compute) => Promise<Image>): Promise<Image> {
    return this.scoped(async (inner) => this.hold(await make(inner)));
  }
}

/** One-off work, for the command line and the library. With `auto`, a fault of the GPU repeats it on the CPU. */
export async function withCompute<T>(
  choice: BackendChoice,
  work: (compute: Compute) => Promise<T>,
  urgency: Urgency = {},
): Promise<T> {
  const on = (status: BackendStatus, mayMove = false): Promise<T> =>
    new Compute({ ...urgency, status, mayMove }).use(work);
  if (choice !== 'auto') return on(await requireBackend(choice));
  try {
    return await on(onCpu('the job is too small to repay a GPU'), true);
  } catch (error) {
    if (!isFault(error, 'device-failed')) throw error;
    return on(onCpu(`CUDA failed: ${error.message}`));
  }
}

/** Like `Promise.all`, but nothing is still running when it throws, and the error is always the earliest's. */
export async function together<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
