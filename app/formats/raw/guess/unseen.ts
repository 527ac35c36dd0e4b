// The bytes that a layout does not show: its padding, and what follows its last frame.
import { countFrames, type Plan } from '../../../model/raw/layout.ts';
import { JUNK } from './padding.ts';
import { spread } from './pitch.ts';

const POINTS = 96;
/** A whole number of pixels in nearly every format. */
const ACROSS = 24;

interface Area {
  start: number;
  pitch: number;
  bytes: number;
  rows: number;
}

/** Padding is constant one way at least, or is junk in every byte of a word. */
function holdsPicture(data: Buffer, { start, pitch, bytes, rows }: Area): boolean {
  if (bytes < ACROSS + 4 || rows < 2 || start + pitch * (rows - 1) + bytes > data.length) return false;
  const steps = [0, 0, 0, 0];
  let varying = 0;
  for (let point = 0; point < POINTS; point++) {
    const row = start + pitch * Math.floor((rows - 1) * spread(point));
    const at = row + 4 * Math.floor(((bytes - ACROSS - 3) / 4) * spread(point, 0.7548776662466927));
    const word = data.readUInt32LE(at);
    varying += Number(word !== data.readUInt32LE(at + ACROSS) && word !== data.readUInt32LE(at + pitch));
    for (const byte of steps.keys())
      (steps[byte] as number) += Math.abs((data[at + byte] as number) - (data[at + pitch + byte] as number));
  }
  return varying > POINTS / 8 && Math.min(...steps) < JUNK * POINTS;
}

/** Whether the padding beside or below any plane of the first frame is part of a picture. */
export function hidesPicture(data: Buffer, { planes, start, frameBytes }: Plan, rowBytes: readonly number[]): boolean {
  const stored = [...new Map(planes.map((plane) => [plane.offset, plane])).values()];
  return stored.some(({ offset, pitch, height }, index) => {
    const [bytes, end] = [rowBytes[index] as number, stored[index + 1]?.offset ?? frameBytes];
    const below = offset + pitch * height;
    return (
      holdsPicture(data, { start: start + offset + bytes, pitch, bytes: pitch - bytes, rows: height }) ||
      holdsPicture(data, { start: start + below, pitch, bytes, rows: Math.floor((end - below) / pitch) })
    );
  });
}

/** Where the bytes after the last frame start, and their whole rows, if they look like a picture. */
export function pictureAfter(
  data: Buffer,
  plan: Plan,
  rowBytes: number,
  fileBytes: number,
): { start: number; rows: number } | undefined {
  const { leftOver } = countFrames(plan, fileBytes);
  const { pitch } = plan.planes[0] as Plan['planes'][0];
  const start = fileBytes - leftOver;
  const rows = Math.floor(Math.min(leftOver, data.length - start) / pitch);
  // A picture may be followed by padding of its own, so its first rows are looked at too.
  const isPicture = [rows, Math.min(rows, 8)].some((rows) =>
    holdsPicture(data, { start, pitch, bytes: rowBytes, rows }),
  );
  return isPicture ? { start, rows } : undefined;
}
