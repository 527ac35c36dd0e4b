import { expect, onTestFinished } from 'vitest';
import { save } from '../../../app/index.ts';
import { imageOf } from '../../support/images.ts';
import { type LaunchOptions, launch } from './launch.ts';
import { drive } from './window.ts';

/** Writes an image whose pixels a function gives. */
export async function paint(
  path: string,
  [width, height]: number[],
  pixel: (x: number, y: number) => number | number[],
  Samples = Uint8Array,
) {
  const data = Samples.from(
    Array.from({ length: width * height }, (_, i) => pixel(i % width, Math.floor(i / width))).flat(),
  );
  await save(imageOf(data, width, height, { channels: data.length / (width * height) }), path);
  return path;
}

/** A window for one test, which fails if the page reports an error. */
export async function openWindow(args: string[], options: LaunchOptions = {}) {
  const launched = await launch({ args, ...options });
  onTestFinished(async () => {
    await launched.close();
    expect(launched.errors).toEqual([]);
  });
  const ui = drive(launched.page);
  await ui.idle();
  return { ...launched, ui };
}
