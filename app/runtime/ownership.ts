// Images share memory, so its users are counted, and the last one frees it.
import { addon, type Image, type Memory, type Table } from './addon.ts';

export type Handle = Memory | Table;

const users = new WeakMap<Handle, number>();

export const usersOf = (handle: Handle): number => users.get(handle) ?? 0;

export function retain(handle: Handle): void {
  users.set(handle, (users.get(handle) ?? 0) + 1);
}

export function release(handle: Handle): void {
  const left = (users.get(handle) ?? 1) - 1;
  users.set(handle, left);
  if (left === 0) addon.release(handle);
}

/** Keeps an image's samples alive until `releaseImage`. */
export function retainImage(image: Image): Image {
  for (const { memory } of image.planes) retain(memory);
  return image;
}

export function releaseImage(image: Image): void {
  for (const { memory } of image.planes) release(memory);
}

const handedOver = new WeakSet<Image>();

/** For an image that goes to a user of the library, who may release it or leave it to the garbage collector. */
export function handOver(image: Image): Image {
  const own = retainImage({ ...image });
  for (const { memory } of own.planes) addon.leaveToCollector(memory);
  handedOver.add(own);
  return own;
}

/** Only the first call counts, so a second cannot take the samples from an image that shares them. */
export function takeBack(image: Image): void {
  if (handedOver.delete(image)) releaseImage(image);
}
