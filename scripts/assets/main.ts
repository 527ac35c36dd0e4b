import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { packagePath } from '../../app/system/package.ts';
import { CHART_HEIGHT, CHART_WIDTH, chart } from './chart.ts';
import { ICON_SIZE, icon } from './icon.ts';
import { type Colour, grey, hex, type Picture, rasterise, roundedBox } from './paint.ts';

// Redraws everything in assets/. ffmpeg packs the pixels, so the samples do not depend on our own writers.

function encode(picture: Picture, width: number, height: number, ...output: string[]): Buffer {
  const input = ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`, '-i', '-'];
  return execFileSync('ffmpeg', ['-v', 'error', ...input, '-bitexact', ...output, '-'], {
    input: rasterise(picture, width, height),
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

function png(picture: Picture, width: number, height: number, format = 'rgb24'): Buffer {
  return encode(picture, width, height, '-pix_fmt', format, '-pred', 'mixed', '-c:v', 'png', '-f', 'image2pipe');
}

/** NV12, 480 samples wide in rows of 512 bytes, as a GPU allocates it. */
function pitchedDump(): Buffer {
  const [width, height, pitch] = [480, 270, 512];
  const [full, scale] = [chart(), CHART_WIDTH / width];
  const packed = encode((x, y) => full(x * scale, y * scale), width, height, '-pix_fmt', 'nv12', '-f', 'rawvideo');
  const dump = Buffer.alloc(pitch * height * 1.5);
  for (let row = 0; row < height * 1.5; row++) packed.copy(dump, row * pitch, row * width, (row + 1) * width);
  return dump;
}

/** Detail one pixel wide, which a shift of half a pixel turns to grey. */
function halfTexel(x: number, y: number): Colour {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  if (column === 0 || column === 31 || row === 0 || row === 17) return hex(0xff9052);
  if (row < 3 || row > 14) return grey(0);
  if (column >= 3 && column < 11) return grey((column + row) % 2);
  if (column >= 13 && column < 20) return grey(column % 2);
  return column >= 22 && column < 29 && (column === 25 || row === 8) ? hex(0x4cc9ff) : grey(0);
}

/** A float mask of 0 and 0.9, in which nothing reaches a threshold of 1. */
function faintMask(): Buffer {
  const [width, height] = [192, 108];
  const samples = Float32Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [(index % width) + 0.5, Math.floor(index / width) + 0.5];
    const ring = Math.abs(Math.hypot(x - 56, y - 54) - 26) - 8;
    const cross = Math.min(roundedBox(x - 138, y - 54, 30, 9, 4), roundedBox(x - 138, y - 54, 9, 30, 4));
    return Math.min(ring, cross) < 0 ? 0.9 : 0;
  });
  return Buffer.concat([Buffer.from(`Pf\n${width} ${height}\n-1.0\n`), Buffer.from(samples.buffer)]);
}

const files = {
  'icon/512x512.png': png(icon, ICON_SIZE, ICON_SIZE, 'rgba'),
  'samples/sunset.png': png(chart(), CHART_WIDTH, CHART_HEIGHT),
  'samples/sunset-twin.png': png(chart({ twin: true }), CHART_WIDTH, CHART_HEIGHT),
  'samples/wrong-pitch.bin': pitchedDump(),
  'samples/half-texel.png': png(halfTexel, 32, 18),
  'samples/faint-mask.pfm': faintMask(),
};
for (const [name, bytes] of Object.entries(files)) writeFileSync(packagePath('assets', name), bytes);
