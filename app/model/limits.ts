import { UserError } from './errors.ts';

export const MAX_SIDE = 65535;
export const MAX_CHANNELS = 65535;
export const MAX_PIXELS = 2 ** 31;

/** Refuses an image size before anything is allocated for it. `subject` starts the sentence. */
export function checkSize(subject: string, width: number, height: number, facts: { setting?: string } = {}): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1)) {
    throw new UserError(
      'invalid',
      `${subject} is ${width}x${height}, but an image needs a whole number of pixels, 1 or more.`,
      facts,
    );
  }
  if (Math.max(width, height) > MAX_SIDE || width * height > MAX_PIXELS) {
    throw new UserError(
      'too-large',
      `${subject} is ${width}x${height}, past the limit of ${MAX_SIDE} pixels a side and ${MAX_PIXELS} in all.`,
    );
  }
}

export function checkPitch(plane: string, pitch: number, rowBytes: number, sampleBytes: number): void {
  if (!(pitch >= rowBytes)) {
    throw new UserError(
      'invalid',
      `The pitch of plane ${plane} is ${pitch}, but its rows need at least ${rowBytes} bytes.`,
    );
  }
  if (pitch % sampleBytes) {
    throw new UserError(
      'invalid',
      `The pitch of plane ${plane} is ${pitch}, no multiple of its ${sampleBytes}-byte samples.`,
    );
  }
}
