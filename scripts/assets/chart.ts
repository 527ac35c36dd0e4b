import { type Colour, clamp, gradient, grey, hex, mix, type Picture, roundedBox } from './paint.ts';

export const CHART_WIDTH = 1280;
export const CHART_HEIGHT = 720;

const HORIZON = 500;
const HUES = [0xff0000, 0xffff00, 0x00ff00, 0x00ffff, 0x0000ff, 0xff00ff, 0xff0000];
const BARS = [0xffffff, 0xffff00, 0x00ffff, 0x00ff00, 0xff00ff, 0xff0000, 0x0000ff, 0x000000];
const STARS = [
  [440, 62, 26],
  [868, 92, 34],
  [1196, 54, 18],
  [70, 58, 16],
  [742, 40, 14],
] as const;

/** A zone plate, whose rings grow finer outwards, inside a ring of saturated hues. */
function zonePlate(x: number, y: number): Colour | undefined {
  const radius = Math.hypot(x, y);
  if (radius < 112) return grey(0.5 + 0.5 * Math.cos(radius ** 2 / 125));
  if (radius > 122 && radius < 152) return gradient(HUES, Math.atan2(y, x) / (2 * Math.PI) + 0.5);
  return undefined;
}

/** A Siemens star in two colours that differ far more in chroma than in luma. */
function siemensStar(x: number, y: number): Colour | undefined {
  const radius = Math.hypot(x, y);
  if (radius < 128) return hex(Math.sin(24 * Math.atan2(y, x)) > 0 ? 0xff2d2d : 0x00d8e8);
  return radius > 138 && radius < 152 ? grey(0.96) : undefined;
}

function sun(x: number, y: number): Colour | undefined {
  const inSlit = y > 0 && y % 30 < 2 + y / 11;
  return Math.hypot(x, y) < 190 && !inSlit ? gradient([0xfff7ae, 0xffd23f, 0xff9052], (y + 190) / 380) : undefined;
}

function hills(x: number, y: number): Colour | undefined {
  const valley = clamp(Math.abs(x - 640) / 420);
  const far = valley * (62 + 22 * Math.sin(x / 53) + 12 * Math.sin(x / 23 + 1));
  const near = valley * (28 + 18 * Math.sin(x / 81 + 2) + 6 * Math.sin(x / 29));
  if (y > HORIZON - near) return hex(0x120b2e);
  return y > HORIZON - far ? hex(0x32155c) : undefined;
}

function sky(x: number, y: number, stars: number): Colour {
  const inStar = STARS.slice(0, stars).some(
    ([cx, cy, size]) => Math.sqrt(Math.abs(x - cx)) + Math.sqrt(Math.abs(y - cy)) < Math.sqrt(size),
  );
  if (inStar) return grey(1);
  const dusk = gradient([0x070d33, 0x1b1b70, 0x5c1d8c, 0xc2256e], y / HORIZON);
  return mix(dusk, hex(0x00617f), 0.55 * (x / CHART_WIDTH) ** 2);
}

/** A floor in perspective, whose lines crowd together towards the horizon. */
function floor(x: number, y: number): Colour {
  const depth = y - HORIZON + 24;
  const onLine = (position: number, width: number): boolean => Math.abs(position - Math.round(position)) < width;
  const ground = gradient([0x120b2e, 0x06264a], depth / 240);
  const lit = onLine((x - 640) / depth / 0.7, 0.012) || onLine(700 / depth, 0.05);
  return lit ? mix(ground, hex(0x19b8d8), depth / 260) : ground;
}

/** Full-strength colour bars over a grey ramp. */
function bars(x: number, y: number): Colour | undefined {
  const distance = roundedBox(x, y, 400, 52, 12);
  if (distance > 8) return undefined;
  if (distance > 0) return hex(0x0b0820);
  const across = (x + 400) / 800;
  return y < 18 ? hex(BARS[Math.floor(across * BARS.length)] ?? 0) : grey(across);
}

/** The default sample. Its twin has a sun half a pixel off, one star fewer, dimmer bars and one stuck pixel. */
export function chart({ twin = false } = {}): Picture {
  return (x, y) => {
    if (twin && Math.floor(x) === 330 && Math.floor(y) === 40) return hex(0x00ff00);
    const bar = bars(x - 640, y - 632);
    if (bar) return mix(bar, grey(0), twin ? 0.02 : 0);
    if (y > HORIZON) return floor(x, y);
    return (
      hills(x, y) ??
      zonePlate(x - 224, y - 226) ??
      siemensStar(x - 1056, y - 226) ??
      sun(x - (twin ? 640.5 : 640), y - 300) ??
      sky(x, y, twin ? STARS.length - 1 : STARS.length)
    );
  };
}
