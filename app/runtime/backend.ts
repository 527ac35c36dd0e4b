import { messageOf, UserError } from '../model/errors.ts';
import type { BackendChoice, BackendStatus } from '../model/queries.ts';
import { addon, threadCount } from './addon.ts';

const START_SECONDS = 0.2;
const TRANSFER_BYTES_PER_SECOND = 6e9;

let starting: Promise<BackendStatus> | undefined;
let deviceBytes = 0;

export const onCpu = (reason: string): BackendStatus => ({ backend: 'cpu', device: `${threadCount} threads`, reason });

/** CUDA if it starts, or else the CPU and why. Only the first call starts it. */
export function tryCuda(): Promise<BackendStatus> {
  starting ??= addon.startDevice().then(
    ({ name, bytes }): BackendStatus => {
      deviceBytes = bytes;
      return { backend: 'cuda', device: name, reason: 'a GPU is available' };
    },
    (error: unknown) => onCpu(`CUDA is not available: ${messageOf(error)}`),
  );
  return starting;
}

const awaitingFull = new Set<() => void>();

/** Tells `listener` once, when a job first runs on the CPU because the GPU is full. Returns how to stop that. */
export function onDeviceFull(listener: () => void): () => void {
  awaitingFull.add(listener);
  return () => awaitingFull.delete(listener);
}

export function reportDeviceFull(): void {
  for (const listener of awaitingFull) {
    awaitingFull.delete(listener);
    listener();
  }
}

/** The GPU's memory, once it has started. */
export const cudaBytes = (): number => deviceBytes;

export async function requireBackend(choice: Exclude<BackendChoice, 'auto'>): Promise<BackendStatus> {
  if (choice === 'cpu') return onCpu('the CPU was asked for');
  const status = await tryCuda();
  if (status.backend === 'cpu')
    throw new UserError('no-device', `The cuda backend was asked for, but ${status.reason}.`);
  return status;
}

/** Whether a one-off job that takes one core `coreSeconds` would end sooner on the GPU, with start-up and transfers. */
export function repaysCuda(coreSeconds: number, bytes: number): boolean {
  return coreSeconds / threadCount > (starting ? 0.0002 : START_SECONDS) + bytes / TRANSFER_BYTES_PER_SECOND;
}
