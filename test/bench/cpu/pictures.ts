import type { Size } from '../../../app/model/geometry.ts';
import { nominalRange, SAMPLE_ARRAYS, type Samples, type SampleType } from '../../../app/model/samples.ts';
import { seeded } from '../../support/images.ts';

export const SIZES = {
  '256x256': { width: 256, height: 256 },
  '1279x719': { width: 1279, height: 719 },
  '1080p': { width: 1920, height: 1080 },
  '4K': { width: 3840, height: 2160 },
  '8K': { width: 7680, height: 4320 },
} as const;
export type SizeName = keyof typeof SIZES;

export interface Shape extends Size {
  type: SampleType;
  channels: number;
}

export const shapeOf = (size: SizeName, type: SampleType, channels: number): Shape => ({
  ...SIZES[size],
  type,
  channels,
});
export const labelOf = (size: SizeName, type: SampleType, channels: number): string =>
  `${size} ${type} ${['grey', 'grey-alpha', 'RGB', 'RGBA'][channels - 1]}`;

/** Smooth enough that two libraries' cubics agree, and steep enough that half a pixel's shift shows. */
export function waves({ width, height, type, channels }: Shape, phase = 0): Samples {
  const [low, high] = nominalRange(type);
  const wave = (angle: number): number => (high - low) * (0.25 + 0.2 * Math.sin(angle + phase));
  const row = Float64Array.from({ length: width * channels }, (_, i) =>
    wave(0.3 * Math.floor(i / channels) + (i % channels)),
  );
  const samples = new SAMPLE_ARRAYS[type](row.length * height);
  for (let y = 0; y < height; y++) {
    const base = low + wave(0.27 * y);
    for (let i = 0; i < row.length; i++) samples[y * row.length + i] = base + row[i];
  }
  return samples;
}

export const MASKS = {
  blobs: (): ((x: number, y: number) => boolean) => (x, y) =>
    Math.sin(x / 37 + 2 * Math.sin(y / 91)) + Math.sin(y / 29 + 2 * Math.sin(x / 113)) > 0.6,
  'one disc':
    ({ width, height }: Size) =>
    (x: number, y: number): boolean =>
      Math.hypot(x - width / 2, y - height / 2) < height / 3,
  noise: (): (() => boolean) => {
    const random = seeded(1);
    return () => random() < 0.5;
  },
};

export function maskOf(size: Size, name: keyof typeof MASKS): Uint8Array {
  const inside = MASKS[name](size);
  return new Uint8Array(size.width * size.height).map((_, i) =>
    inside(i % size.width, Math.floor(i / size.width)) ? 255 : 0,
  );
}

export function joined(parts: Samples[]): Samples {
  const Kind = parts[0].constructor as Uint8ArrayConstructor;
  return new Kind(
    new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part.buffer, part.byteOffset, part.byteLength))))
      .buffer,
  );
}
