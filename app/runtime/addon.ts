// The native addon, typed.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { ImageInfo, PlaneInfo } from '../model/image.ts';
import type { Backend } from '../model/queries.ts';
import { packagePath } from '../system/package.ts';

declare const brand: unique symbol;
/** Bytes in the addon, on the host or the GPU. */
export type Memory = { readonly [brand]: 'memory' };
/** Numbers in the addon that never change. */
export type Table = { readonly [brand]: 'table' };

export type Place = 'host' | 'device';

export interface Plane extends PlaneInfo {
  memory: Memory;
  offset: number;
}
export type Channel = Plane & { index: number };

/** An image whose samples are in the addon. They never change, so images share planes freely. */
export interface Image extends ImageInfo {
  planes: readonly Plane[];
}

/** What returns a promise is called through `Compute`, which schedules it. */
export interface Addon {
  run(kernel: string, job: object, backend: Backend): Promise<void>;
  /** The calls that `start` makes before it returns are queued with this priority, and known by this ticket. */
  withTicket<T>(ticket: number, priority: string, start: () => T): T;
  setPriority(ticket: number, priority: string): void;
  cancel(ticket: number): void;
  /** Its content is arbitrary. */
  allocate(bytes: number): Memory;
  upload(data: ArrayBufferView): Memory;
  table(data: Int32Array | Uint8Array | Float32Array | Float64Array): Table;
  /** For memory that may never be released: makes its size count towards the next garbage collection. */
  leaveToCollector(memory: Memory): void;
  /** Frees now what the garbage collector would free later. Running jobs are unharmed. */
  release(handle: Memory | Table): void;
  isOn(memory: Memory, place: Place): boolean;
  download(plane: Plane): Promise<Buffer>;
  startDevice(): Promise<{ name: string; bytes: number }>;
  setThreads(count: number): void;
  /** `hostIdle` has been freed, and is kept for reuse. */
  memoryInUse(): { host: number; hostIdle: number; device: number };
  limitHostMemory(bytes: number): void;
  limitDeviceMemory(bytes: number): void;
}

export const threadCount: number = Number(process.env.PLANESCOPE_THREADS) || availableParallelism();

const path = process.env.PLANESCOPE_ADDON ?? packagePath('build/Release/planescope.node');
export const addon: Addon = createRequire(path)(path);
addon.setThreads(threadCount);
