// Bare streams have no timestamps. Decoding can start only where their own units show how many frames lie before.
import type { InputFile } from '../input.ts';
import { startsObu } from './signatures.ts';
import type { Packet } from './survey.ts';

/** Enough for the parameters and messages before a picture's first slice. */
const HEADER_BYTES = 16384;
const START_CODE = Buffer.from([0, 0, 1]);

const H264 = { idr: 5, parameters: [7, 8] };
const HEVC = { firstRandomAccess: 16, lastSlice: 31, parameters: [32, 33, 34], shownLeading: [6, 7], skipped: [8, 9] };

/** The first byte of each of a packet's first units. */
async function unitsIn(file: InputFile, { position, bytes }: Packet): Promise<number[]> {
  const data = await file.bytes(position, Math.min(bytes, HEADER_BYTES));
  const units: number[] = [];
  for (let at = data.indexOf(START_CODE); at >= 0; at = data.indexOf(START_CODE, at + 3)) units.push(data[at + 3] ?? 0);
  return units;
}

/** Of the packets that follow a key packet, how many give no frame if decoding starts there. Undefined where it cannot. */
type Skipped = (file: InputFile, packets: readonly Packet[], key: number) => Promise<number | undefined>;

export const SKIPPED_AFTER_KEY: Partial<Record<string, Skipped>> = {
  async h264(file, packets, key) {
    const types = (await unitsIn(file, packets[key] as Packet)).map((unit) => unit & 31);
    return [H264.idr, ...H264.parameters].every((type) => types.includes(type)) ? 0 : undefined;
  },
  async hevc(file, packets, key) {
    const typesAt = async (index: number): Promise<number[]> =>
      (await unitsIn(file, packets[index] as Packet)).map((unit) => (unit >> 1) & 63);
    const types = await typesAt(key);
    const slice = types.find((type) => type <= HEVC.lastSlice) ?? 0;
    if (slice < HEVC.firstRandomAccess || !HEVC.parameters.every((type) => types.includes(type))) return undefined;
    let skipped = 0;
    for (let index = key + 1; index < packets.length; index++) {
      const next = (await typesAt(index)).find((type) => type <= HEVC.lastSlice) ?? 0;
      if (HEVC.skipped.includes(next)) skipped++;
      else if (!HEVC.shownLeading.includes(next)) break;
    }
    return skipped;
  },
  async obu(file, packets, key) {
    return startsObu((await file.bytes((packets[key] as Packet).position, 3)).toString('latin1')) ? 0 : undefined;
  },
};
