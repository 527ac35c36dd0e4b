export type Colour = readonly [red: number, green: number, blue: number, alpha?: number];
export type Picture = (x: number, y: number) => Colour;

export function hex(code: number): Colour {
  return [(code >> 16) / 255, ((code >> 8) & 255) / 255, (code & 255) / 255];
}

export function grey(level: number): Colour {
  return [level, level, level];
}

export function clamp(value: number): number {
  return Math.min(1, Math.max(0, value));
}

export function mix(from: Colour, to: Colour, share: number): Colour {
  const blend = (channel: 0 | 1 | 2): number => from[channel] + (to[channel] - from[channel]) * clamp(share);
  return [blend(0), blend(1), blend(2)];
}

/** The colour at `position`, from 0 to 1, along evenly spaced stops. */
export function gradient(stops: number[], position: number): Colour {
  const along = clamp(position) * (stops.length - 1);
  const index = Math.min(Math.floor(along), stops.length - 2);
  return mix(hex(stops[index] ?? 0), hex(stops[index + 1] ?? 0), along - index);
}

/** Signed distance from a rounded box centred on the origin, negative inside. */
export function roundedBox(x: number, y: number, halfWidth: number, halfHeight: number, radius: number): number {
  const [dx, dy] = [Math.abs(x) - halfWidth + radius, Math.abs(y) - halfHeight + radius];
  return Math.hypot(Math.max(dx, 0), Math.max(dy, 0)) + Math.min(Math.max(dx, dy), 0) - radius;
}

/** Packed RGBA bytes, each pixel the mean of a square grid of samples. */
export function rasterise(picture: Picture, width: number, height: number, grid = 4): Uint8ClampedArray {
  const sums = new Float64Array(width * height * 4);
  for (let y = 0; y < height * grid; y++) {
    for (let x = 0; x < width * grid; x++) {
      const [red, green, blue, alpha = 1] = picture((x + 0.5) / grid, (y + 0.5) / grid);
      const at = (Math.floor(y / grid) * width + Math.floor(x / grid)) * 4;
      [red, green, blue, alpha].forEach((value, channel) => {
        sums[at + channel] = (sums[at + channel] ?? 0) + (value * 255) / grid ** 2;
      });
    }
  }
  return Uint8ClampedArray.from(sums);
}
