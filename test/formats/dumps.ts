// Raw dumps of photographs, made by ffmpeg and padded as GPUs and codecs pad them.
import { countFrames, formatRaw, leastPitch, parseRaw, pixelFormat, planLayout } from '../../app/model/raw/layout.ts';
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

export const KINDS = {
  single: 'One frame',
  spare: 'Bytes after the last frame',
  cut: 'A clip cut within a frame',
  bars: 'Black bars',
  still: 'Repeated frames',
};
type Kind = keyof typeof KINDS;

const cover = (width: number, height: number) =>
  `scale=${width}:${height}:force_original_aspect_ratio=increase,format=rgb48le,crop=${width}:${height}`;
const even = (value: number) => 2 * Math.round(value / 2);

/** The filters that make a dump's frames of one photograph. */
function sceneOf(kind: Kind, width: number, height: number, pick): { filters: string; frames: number } {
  const loop = 'loop=-1:1';
  if (kind === 'bars') {
    const [across, down] = pick([
      [1, 0.75],
      [1, 0.74],
      [1, 0.87],
      [0.75, 1],
    ]);
    const inner = cover(across < 1 ? even(across * width) : width, down < 1 ? even(down * height) : height);
    return { filters: `${inner},format=gbrp16le,pad=${width}:${height}:-1:-1,format=rgb48le`, frames: 1 };
  }
  if (kind === 'still') {
    const grain = pick(['', '', ',format=gbrp,noise=alls=4:allf=t']);
    return { filters: `${cover(width, height)},${loop}${grain}`, frames: pick([2, 3, 3, 4, 6]) };
  }
  const frames = kind === 'single' ? 1 : pick(kind === 'cut' ? [2, 3, 4] : [1, 1, 2]);
  if (frames === 1) return { filters: cover(width, height), frames };
  return { filters: `${cover(width + 12, height + 4)},${loop},crop=${width}:${height}:3*n:n`, frames };
}

/** The photograph at about its own scale or smaller, so that it keeps its fine detail. */
export function makeDump(photo: { path: string; width: number }, format: string, seed: number, kind: Kind = 'single') {
  const random = seeded(seed * 7919);
  random();
  const pick = (items) => items[Math.floor(random() * items.length)];
  const anySide = (most: number) => 120 + Math.floor(random() * (most - 120));
  const anyWidth = anySide(Math.min(Math.max(photo.width, 400), 1400));
  const usual = COMMON_SIZES.filter(([width]) => width <= Math.max(1.5 * photo.width, 480));
  const [width, height] = random() < 0.7 ? pick(usual) : [anyWidth, Math.round(anyWidth * (0.5 + 0.7 * random()))];
  const { filters, frames } = sceneOf(kind, width, height, pick);
  const output = ['-frames:v', `${frames}`, '-vsync', '0', '-f', 'rawvideo', '-pix_fmt', format, '-'];
  const tight = ffmpeg(['-i', photo.path, '-vf', filters, ...output]);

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
  const { planes, frameBytes } = planLayout(layout);
  const filling = pick([0, 0, 0xcd, 'junk']);
  const whole = frames * frameBytes;
  const spare =
    kind === 'spare' ? pick([4096 - (whole % 4096), 65536 - (whole % 65536), Math.ceil(20000 * random())]) : 0;
  const bytes = Buffer.alloc(whole + spare, filling === 'junk' ? 0 : filling);
  if (filling === 'junk') for (let at = 0; at < bytes.length; at++) bytes[at] = 256 * random();
  const stored = [...new Map(planes.map((plane) => [plane.offset, plane])).values()];
  let at = 0;
  for (let start = 0; start < whole; start += frameBytes) {
    for (const [index, { offset, pitch, height }] of stored.entries()) {
      const row = leastPitch(regions[index], width);
      for (let y = 0; y < height; y++) at += tight.copy(bytes, start + offset + y * pitch, at, at + row);
    }
  }
  const lost = kind === 'cut' ? Math.floor(frameBytes * (0.2 + 0.7 * random())) : 0;
  return { raw: formatRaw(layout), bytes: bytes.subarray(0, bytes.length - lost), filling };
}

export const SENSOR_FORMATS =
  'bayer_rggb8 bayer_grbg8 bayer_bggr10le bayer_rggb12le bayer_gbrg14le bayer_grbg16le srggb10p sbggr10p sgrbg12p srggb12p sgbrg14p y10p y12p'.split(
    ' ',
  );

/** A photograph as a sensor gives it: in linear light, with no white balance, over a black level and with noise. */
export function makeSensorDump(photo: { path: string }, format: string, seed: number) {
  const random = seeded(seed * 7919);
  random();
  const pick = (items) => items[Math.floor(random() * items.length)];
  const [width, height] = pick(COMMON_SIZES.filter(([width]) => width <= 720));
  const rgb = ffmpeg(['-i', photo.path, '-vf', cover(width, height), '-frames:v', '1', '-f', 'rawvideo', '-']);
  const { pattern = 'gggg', depth = 8, regions } = pixelFormat(format);
  const least = leastPitch(regions[0], width);
  const pitch = alignUp(least, pick([1, 1, 32, 64, 256]));
  const codeAt = (x: number, y: number) => {
    const channel = 'rgb'.indexOf(pattern[2 * (y % 2) + (x % 2)]);
    const light = (rgb.readUInt16LE(2 * (3 * (y * width + x) + channel)) / 65535) ** 2.2 * [0.55, 0.9, 0.5][channel];
    return Math.round((0.06 + light + 0.006 * (random() - 0.5)) * (2 ** depth - 1));
  };
  const bytes = Buffer.alloc(pitch * height);
  const { pixels, bytes: groupBytes } = regions[0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += pixels) {
      const at = y * pitch + (x / pixels) * groupBytes;
      const codes = Array.from({ length: pixels }, (_, index) => codeAt(x + index, y));
      if (pixels === 1) bytes.writeUIntLE(codes[0], at, groupBytes);
      else {
        const spare = depth - 8;
        bytes.set(
          codes.map((code) => code >> spare),
          at,
        );
        const lows = codes.reduce((sum, code, index) => sum + ((code % 2 ** spare) << (index * spare)), 0);
        bytes.writeUIntLE(lows, at + pixels, groupBytes - pixels);
      }
    }
  }
  return { raw: formatRaw({ format, width, height, pitch: pitch > least ? pitch : undefined }), bytes };
}

/** Equal for layouts that read the same samples of a file as the same picture. */
export function readingOf(raw: string, fileBytes: number): string {
  const plan = planLayout(parseRaw(raw));
  const { frames } = countFrames(plan, fileBytes);
  return JSON.stringify([plan.format.pattern, plan.start, plan.planes, frames, frames > 1 && plan.frameBytes]);
}
