import { DEFAULT_CODING, type YcbcrCoding } from '../../model/colour.ts';
import { type ImageInfo, subsamplingOf } from '../../model/image.ts';
import { isGuessed } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import { planLayout } from '../../model/raw/layout.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { framed, type Piece, type Prepared, type Target } from '../output.ts';
import { packFrame } from '../raw/frame.ts';
import { SITING_TAGS } from '../read/y4m.ts';
import { Y4M } from './capacities.ts';
import { firstHolding, renamedFor, Y4M_FORMATS } from './holding.ts';
import { withFullWhite } from './light.ts';
import { convertForContainer } from './pixel-format.ts';
import { lostCoding } from './reading-back.ts';
import { nearestVideoFormat, refusal } from './refusal.ts';

const FRAME_LINE = Buffer.from('FRAME\n');

function colourSpaceOf(format: string, { meaning }: Image): string {
  if (format === 'yuva444p') return '444alpha';
  if (format === 'yuv420p' && meaning.model === 'ycbcr') return `420${SITING_TAGS[meaning.siting]}`;
  return format.replace('gray', 'mono').replace(/^yuv|p$|le$/g, '');
}

function headerOf(format: string, image: Image): Buffer {
  const { width, height, meaning, file } = image;
  const kept = (name: string, usual: string): string => (file?.format === 'y4m' && file.tags[name]) || usual;
  const isStated = 'range' in meaning && meaning.range && !isGuessed(meaning, 'range');
  const range = isStated ? ` XCOLORRANGE=${meaning.range?.toUpperCase()}` : '';
  const timing = `F${kept('frame rate', '25:1')} I${kept('interlace', 'p').replace('m', '?')} A${kept('pixel aspect', '1:1')}`;
  return Buffer.from(`YUV4MPEG2 W${width} H${height} ${timing} C${colourSpaceOf(format, image)}${range}\n`);
}

/** The header gives the range, and a siting for 8-bit 4:2:0 alone. */
function withReadingNote(image: Image, format: string, path: string): Image {
  const { meaning } = image;
  if (meaning.model !== 'ycbcr') return image;
  const siting = format === 'yuv420p' ? meaning.siting : Y4M.sitingOf?.(subsamplingOf(image));
  const read: YcbcrCoding = { ...DEFAULT_CODING, range: meaning.range, ...(siting && { siting }) };
  const [remedy] = lostCoding(image, read);
  if (!remedy) return image;
  const lost = Object.entries(remedy.settings).map((fact) => fact.join(' '));
  const text = `${path} cannot record its ${lost.join(' and ')}.`;
  return { ...image, notes: [...image.notes, note('reads-back', text, { path }, [remedy])] };
}

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const converted = async (owner: Compute, each: Image): Promise<Image> =>
    target.to === undefined ? each : (await convertForContainer(owner, each, target, Y4M)).image;
  const asked = await converted(compute, given);
  const image = await withFullWhite(compute, asked, Y4M.label);
  const format = firstHolding(Y4M_FORMATS, image);
  if (!format) {
    const holds = (other: ImageInfo): boolean => firstHolding(Y4M_FORMATS, other) !== undefined;
    const refuser = { label: Y4M.label, nearest: nearestVideoFormat(asked), holds, takesSequences: true };
    throw await refusal(compute, asked, refuser, target);
  }
  const plan = planLayout({ format: format.name, width: image.width, height: image.height });
  const piecesOf = async (owner: Compute, stored: Image): Promise<Piece[]> => [
    FRAME_LINE,
    await packFrame(owner, renamedFor(format, stored), plan, target.path),
  ];
  return {
    ...framed(headerOf(format.name, image), await piecesOf(compute, image), async (owner, next) => {
      const stored = await withFullWhite(owner, await converted(owner, next), Y4M.label);
      return { pieces: await piecesOf(owner, stored), notes: stored.notes };
    }),
    image: withReadingNote(image, format.name, target.path),
    keeping: Y4M,
  };
}
