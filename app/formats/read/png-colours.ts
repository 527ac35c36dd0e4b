// What a PNG's chunks say about its colours.
import type { Primaries, SomeFacts } from '../../model/meaning.ts';
import { PRIMARIES } from '../../model/primaries.ts';
import type { PngChunks } from '../codecs.ts';
import { codedColours, type Metadata, readMetadata } from '../metadata.ts';

const MAX_PROFILE_BYTES = 16 << 20;
const INTENTS = ['perceptual', 'relative colorimetric', 'saturation', 'absolute colorimetric'];

const fractions = (chunk: Buffer | undefined, count: number): number[] | undefined =>
  chunk?.length === 4 * count
    ? Array.from({ length: count }, (_, index) => chunk.readUInt32BE(4 * index) / 100_000)
    : undefined;

async function profileIn(chunk: Buffer): Promise<Buffer> {
  const { inflateSync } = await import('node:zlib');
  try {
    return inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES });
  } catch {
    return chunk;
  }
}

export async function pngMetadata({ gAMA, cHRM, sRGB, cICP, iCCP, eXIf }: PngChunks): Promise<Metadata> {
  const embedded = await readMetadata({ exif: eXIf, icc: iCCP && (await profileIn(iCCP)) });
  const [gamma] = fractions(gAMA, 1) ?? [];
  const whiteFirst = fractions(cHRM, 8);
  const plain: SomeFacts = {
    transfer: gamma === 1 ? 'linear' : gamma ? Number((1 / gamma).toFixed(4)) : undefined,
    primaries: whiteFirst?.[1]
      ? ([...whiteFirst.slice(2), ...whiteFirst.slice(0, 2)] as unknown as Primaries)
      : undefined,
  };
  return {
    orientation: embedded.orientation,
    // This is the standard's order of precedence.
    colours:
      codedColours([...(cICP ?? [])]) ??
      embedded.colours ??
      (sRGB ? { transfer: 'srgb', primaries: PRIMARIES.sRGB } : plain),
    colourTags: {
      ...embedded.colourTags,
      ...(gamma !== undefined && { gamma: String(gamma) }),
      ...(whiteFirst && { chromaticities: whiteFirst.join(' ') }),
      ...(sRGB && { sRGB: INTENTS[sRGB[0] ?? 0] ?? 'unknown intent' }),
      ...(cICP?.length === 4 && { CICP: cICP.join('/') }),
    },
  };
}
