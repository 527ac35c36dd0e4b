// What a PNG's chunks say about its colours.
import { PRIMARIES_BY_CODE, TRANSFERS_BY_CODE } from '../../model/code-points.ts';
import type { Primaries, SomeFacts } from '../../model/meaning.ts';
import { PRIMARIES } from '../../model/primaries.ts';
import type { PngChunks } from '../codecs.ts';
import { type Metadata, readMetadata } from '../metadata.ts';

const MAX_PROFILE_BYTES = 16 << 20;
const UNSPECIFIED = 2;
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

/** Code points that a meaning has no words for are kept as a profile without data, which equals only itself. */
function codedColours(chunk: Buffer | undefined): SomeFacts | undefined {
  if (chunk?.length !== 4) return undefined;
  const [primariesCode = 0, transferCode = 0, , isFullRange] = chunk;
  if (primariesCode === UNSPECIFIED && transferCode === UNSPECIFIED) return undefined;
  const [primaries, transfer] = [PRIMARIES_BY_CODE.get(primariesCode), TRANSFERS_BY_CODE.get(transferCode)];
  const isKnown = (primaries || primariesCode === UNSPECIFIED) && (transfer || transferCode === UNSPECIFIED);
  const name = `cICP ${chunk.join('/')}`;
  return {
    primaries,
    transfer,
    profile: isKnown && isFullRange ? undefined : { name, digest: name, codePoints: [...chunk] },
  };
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
    colours: codedColours(cICP) ?? embedded.colours ?? (sRGB ? { transfer: 'srgb', primaries: PRIMARIES.sRGB } : plain),
    colourTags: {
      ...embedded.colourTags,
      ...(gamma !== undefined && { gamma: String(gamma) }),
      ...(whiteFirst && { chromaticities: whiteFirst.join(' ') }),
      ...(sRGB && { sRGB: INTENTS[sRGB[0] ?? 0] ?? 'unknown intent' }),
      ...(cICP?.length === 4 && { CICP: cICP.join('/') }),
    },
  };
}
