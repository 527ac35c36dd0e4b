// Raw dumps of photographs, made by ffmpeg and padded as GPUs and codecs pad them.
import { formatRaw, leastPitch, pixelFormat, planLayout } from '../../app/model/raw/layout.ts';
import { seeded } from '../support/images.ts';
import { ffmpeg } from './support.ts';

export const COMMON_FORMATS =
  'nv12 yuv420p yuyv422 uyvy422 yuv422p yuv444p p010le yuv420p10le gray gray16le grayf32le rgb24 bgr24 rgba bgra rgb48le'.split(
    ' ',
  );
const COMMON_SIZES = [
  [320, 240],
  [352, 288],
  [416, 240],
  [480, 270],
  [512, 512],
  [640, 360],
  [640, 480],
  [720, 480],
  [720, 576],
  [854, 480],
  [960, 540],
  [1280, 720],
  [1920, 1080],
  [360, 640],
];
const alignUp = (value: number, unit: number) => Math.ceil(value / unit) * unit;

/** The photograph at about its own scale or smaller, so that it keeps its fine detail. */
export function makeDump(photo: { path: string; width: number }, format: string, seed: number) {
  const random = seeded(seed * 7919);
  random();
  const pick = (items) => items[Math.floor(random() * items.length)];
  const anySide = (most: number) => 120 + Math.floor(random() * (most - 120));
  const anyWidth = anySide(Math.min(Math.max(photo.width, 400), 1400));
  const usual = COMMON_SIZES.filter(([width]) => width <= Math.max(1.5 * photo.width, 480));
  const [width, height] = random() < 0.7 ? pick(usual) : [anyWidth, Math.round(anyWidth * (0.5 + 0.7 * random()))];
  const scale = `scale=${width}:${height}:force_original_aspect_ratio=increase,format=rgb48le,crop=${width}:${height}`;
  const tight = ffmpeg(['-i', photo.path, '-vf', scale, '-frames:v', '1', '-f', 'rawvideo', '-pix_fmt', format, '-']);

  const { regions } = pixelFormat(format);
  const least = leastPitch(regions[0], width);
  const pitch = alignUp(least, pick([1, 1, 1, 32, 64, 128, 256, 512]));
  const rows = alignUp(height, regions.length > 1 ? pick([1, 1, 16, 32, 64]) : 1);
  const layout = {
    format,
    width,
    height,
    pitch: pitch > least ? pitch : undefined,
    rows: rows > height ? rows : undefined,
  };
  const plan = planLayout(layout);
  const filling = pick([0, 0, 0xcd, 'junk']);
  const bytes = Buffer.alloc(plan.frameBytes).map(() => (filling === 'junk' ? 256 * random() : filling));
  let at = 0;
  for (const [index, { offset, pitch, height }] of [
    ...new Map(plan.planes.map((plane) => [plane.offset, plane])).values(),
  ].entries()) {
    const row = leastPitch(regions[index], width);
    for (let y = 0; y < height; y++) at += tight.copy(bytes, offset + y * pitch, at, at + row);
  }
  return { raw: formatRaw(layout), bytes, filling };
}
