import { UserError } from '../../model/errors.ts';
import { channelNames, depthOf, summarise } from '../../model/image.ts';
import { isGuessed } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import { planLayout } from '../../model/raw/layout.ts';
import { PIXEL_FORMAT_GROUPS } from '../../model/raw/pixel-formats.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { framed, type Prepared } from '../output.ts';
import { remedyFor, renamedFor } from '../raw/convert.ts';
import { packFrame } from '../raw/frame.ts';
import { firstHolding } from '../raw/write.ts';
import { SITING_TAGS } from '../read/y4m.ts';

const FORMATS = Object.values(PIXEL_FORMAT_GROUPS)
  .flat()
  .filter((name) => /^((gray|yuv4(20|22|44)p)(\d+le)?|yuv411p|yuva444p)$/.test(name));

function colourSpaceOf(format: string, { meaning }: Image): string {
  if (format === 'yuva444p') return '444alpha';
  if (format === 'yuv420p' && meaning.model === 'ycbcr') return `420${SITING_TAGS[meaning.siting]}`;
  return format.replace('gray', 'mono').replace(/^yuv|p$|le$/g, '');
}

export async function prepare(compute: Compute, image: Image, path: string): Promise<Prepared> {
  const format = firstHolding(FORMATS, image);
  if (!format) {
    const deep = (depthOf(image) ?? 16) > 8 ? '16le' : '';
    const nearest = `${channelNames(image).length === 1 ? 'gray' : 'yuv444p'}${deep}`;
    throw new UserError('invalid', `${path}: Y4M cannot hold ${summarise(image)}; ${remedyFor(image, nearest)}.`);
  }
  const { width, height, meaning, file } = image;
  const kept = (name: string, usual: string): string => (file?.format === 'y4m' && file.tags[name]) || usual;
  const isAssumed = isGuessed(meaning, 'range');
  const range = 'range' in meaning && meaning.range && !isAssumed ? ` XCOLORRANGE=${meaning.range.toUpperCase()}` : '';
  const timing = `F${kept('frame rate', '25:1')} I${kept('interlace', 'p').replace('m', '?')} A${kept('pixel aspect', '1:1')}`;
  const header = `YUV4MPEG2 W${width} H${height} ${timing} C${colourSpaceOf(format.name, image)}${range}\n`;
  const packed = await packFrame(
    compute,
    renamedFor(format, image),
    planLayout({ format: format.name, width, height }),
    path,
  );
  const lost = meaning.model === 'ycbcr' && meaning.matrix !== 'bt601';
  return {
    ...framed(Buffer.from(header), Buffer.from('FRAME\n'), packed),
    notes: lost
      ? [
          note('reads-back', `Y4M records no matrix, so ${path} reads back with --assume-matrix ${meaning.matrix}`, {
            path,
          }),
        ]
      : [],
  };
}
