// What a file says beside its samples: their meaning, EXIF and ICC data. Faults in those never keep a picture from opening.
import { PRIMARIES_BY_CODE, TRANSFERS_BY_CODE, UNSPECIFIED } from '../model/code-points.ts';
import { ALPHA, type FileInfo } from '../model/image.ts';
import { type Kind, type Meaning, meaningOf, type Origin, type SomeFacts, withFacts } from '../model/meaning.ts';
import { modelOf } from '../runtime/arrays.ts';
import type { Embedded } from './codecs.ts';
import { unlessCutShort } from './faults.ts';

const ORIENTATION_TAG = 0x0112;
const MOST_VECTOR_CHANNELS = 2;

/** Colours that nothing describes are shown as sRGB everywhere. */
export const withUsualTransfer = <Given extends Meaning>(meaning: Given): Given =>
  meaning.model === 'data' || meaning.transfer !== undefined
    ? meaning
    : withFacts(meaning, 'guess', { transfer: 'srgb' });

const guessedKind = (channels: number): Kind =>
  channels === 1 ? 'scalar' : channels <= MOST_VECTOR_CHANNELS ? 'vectors' : 'features';

/** For channels that are not Y'CbCr. What `facts` say of alpha or of colours counts only where there is such a thing. */
export function meaningFor(names: readonly string[], facts: SomeFacts = {}, origin: Origin = 'file'): Meaning {
  const model = modelOf(names);
  const stated = { ...facts, alpha: names.includes(ALPHA) ? facts.alpha : undefined };
  if (model === 'rgb' || model === 'grey') return withUsualTransfer(meaningOf(model, origin, stated));
  return withFacts(meaningOf('data', origin, stated), 'guess', { kind: guessedKind(names.length) });
}

export const validOrientation = (value = 1): number => (value >= 1 && value <= 8 ? value : 1);

/** The first directory of EXIF or another structure in TIFF's form, by tag. `at` is where an entry's value field lies. */
export function firstDirectory(bytes: Buffer): {
  view: DataView;
  little: boolean;
  at(tag: number): number | undefined;
} {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = view.getUint16(0) === 0x4949;
  const directory = view.getUint32(4, little);
  const entries = Array.from({ length: view.getUint16(directory, little) }, (_, index) => directory + 10 + 12 * index);
  return { view, little, at: (tag) => entries.find((value) => view.getUint16(value - 8, little) === tag) };
}

function orientationIn(exif: Buffer): number | undefined {
  const { view, little, at } = firstDirectory(exif.subarray(exif.toString('latin1', 0, 4) === 'Exif' ? 6 : 0));
  const value = at(ORIENTATION_TAG);
  return value && view.getUint16(value, little);
}

/** Code points that a meaning has no words for are kept as a profile without data, which equals only itself. */
export function codedColours(codes: readonly number[]): SomeFacts | undefined {
  if (codes.length !== 4) return undefined;
  const [primariesCode = 0, transferCode = 0, , isFullRange] = codes;
  if (primariesCode === UNSPECIFIED && transferCode === UNSPECIFIED) return undefined;
  const [primaries, transfer] = [PRIMARIES_BY_CODE.get(primariesCode), TRANSFERS_BY_CODE.get(transferCode)];
  const isKnown = (primaries || primariesCode === UNSPECIFIED) && (transfer || transferCode === UNSPECIFIED);
  const name = `cICP ${codes.join('/')}`;
  return {
    primaries,
    transfer,
    profile: isKnown && isFullRange ? undefined : { name, digest: name, codePoints: codes },
  };
}

export interface Metadata extends Pick<FileInfo, 'orientation' | 'colourTags'> {
  /** What the profile states. */
  colours: SomeFacts | undefined;
}

export async function readMetadata({ icc, exif }: Embedded): Promise<Metadata> {
  const profile = icc && (await import('./icc.ts')).readProfile(icc);
  return {
    orientation: validOrientation(exif && unlessCutShort(() => orientationIn(exif))),
    colourTags: profile ? { 'ICC profile': profile.tag } : {},
    colours: profile?.facts,
  };
}
