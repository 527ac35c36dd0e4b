import { type Colour, gradient, roundedBox } from './paint.ts';

export const ICON_SIZE = 512;

const PLANES = [
  { centre: 186, stops: [0xffffff, 0xaeb6c4] },
  { centre: 256, stops: [0x4cc9ff, 0x2b5cff] },
  { centre: 326, stops: [0xff9052, 0xff2d6a] },
];

/** Three stacked planes, Y over Cb over Cr, with one sample picked out. */
export function icon(x: number, y: number): Colour {
  const tile = gradient([0x262932, 0x121317], y / ICON_SIZE);
  if (roundedBox(x - 256, y - 256, 232, 232, 104) > 0) return [tile[0], tile[1], tile[2], 0];
  for (const [index, { centre, stops }] of PLANES.entries()) {
    const [across, down] = [(x - 256) * 0.55, y - centre];
    const [u, v] = [across + down, down - across];
    const distance = roundedBox(u, v, 100, 100, 14);
    if (index === 0 && roundedBox(u - 32, v - 32, 30, 30, 5) < 0) return tile;
    if (distance < 0) return gradient(stops, (x - 80) / 352);
    if (distance < 14) return tile;
  }
  return tile;
}
