// A plain PNG writer, as the standard words it.
import { crc32, deflateSync } from 'node:zlib';

function paeth(a: number, b: number, c: number) {
  const [pa, pb, pc] = [a, b, c].map((value) => Math.abs(a + b - c - value));
  return pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
}

export function filterRows(plain: Uint8Array, { width, height, channels, depth }, filterOf: (y: number) => number) {
  const pixel = (channels * depth) / 8;
  const row = width * pixel;
  const at = (x: number, y: number) => (x < 0 || y < 0 ? 0 : plain[y * row + x]);
  const filtered = Buffer.alloc((row + 1) * height);
  for (let y = 0; y < height; y++) {
    const filter = filterOf(y);
    filtered[y * (row + 1)] = filter;
    for (let x = 0; x < row; x++) {
      const [a, b, c] = [at(x - pixel, y), at(x, y - 1), at(x - pixel, y - 1)];
      filtered[y * (row + 1) + 1 + x] = at(x, y) - (filter === 4 ? paeth(a, b, c) : [0, a, b, (a + b) >> 1][filter]);
    }
  }
  return filtered;
}

export function chunk(type: string, data = Buffer.alloc(0)) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type, 'latin1'), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

export function png(shape, rows: Buffer, { before = [], spoil = (stream) => stream } = {}) {
  const { width, height, channels, depth, colourType = [0, 4, 2, 6][channels - 1], interlace = 0 } = shape;
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colourType, 0, 0, interlace]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
  return Buffer.concat([
    signature,
    chunk('IHDR', header),
    ...before,
    chunk('IDAT', spoil(deflateSync(rows))),
    chunk('IEND'),
  ]);
}
