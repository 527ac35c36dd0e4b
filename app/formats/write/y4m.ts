import { UserError } from '../../model/errors.ts';
import { channelNames, depthOf, summarise } from '../../model/image.ts';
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

function colourSpaceOf(format: string, { colour }: Image): string {
  if (format === 'yuva444p') return '444alpha';
  if (format === 'yuv420p' && colour.model === 'ycbcr') return `420${SITING_TAGS[colour.siting]}`;
  return format.replace('gray', 'mono').replace(/^yuv|p$|le$/g, '');
}

export async function prepare(compute: Compute, image: Image, path: string): Promise<Prepared> {
  const format = firstHolding(FORMATS, image);
  if (!format) {
    const deep = (depthOf(image) ?? 16) > 8 ? '16le' : '';
    const nearest = `${channelNames(image).length === 1 ? 'gray' : 'yuv444p'}${deep}`;
    throw new UserError(`${path}: Y4M cannot hold ${summarise(image)}; ${remedyFor(image, nearest)}.`);
  }
  const { width, height, colour, file } = image;
  const kept = (name: string, usual: string): string => (file?.format === 'y4m' && file.tags[name]) || usual;
  const isAssumed = colour.model === 'ycbcr' && colour.assumed.includes('range');
  const range = 'range' in colour && colour.range && !isAssumed ? ` XCOLORRANGE=${colour.range.toUpperCase()}` : '';
  const timing = `F${kept('frame rate', '25:1')} I${kept('interlace', 'p').replace('m', '?')} A${kept('pixel aspect', '1:1')}`;
  const header = `YUV4MPEG2 W${width} H${height} ${timing} C${colourSpaceOf(format.name, image)}${range}\n`;
  const packed = await packFrame(
    compute,
    renamedFor(format, image),
    planLayout({ format: format.name, width, height }),
    path,
  );
  const lost = colour.model === 'ycbcr' && colour.matrix !== 'bt601';
  return {
    ...framed(Buffer.from(header), Buffer.from('FRAME\n'), packed),
    notes: lost ? [`Y4M records no matrix, so ${path} reads back with --assume-matrix ${colour.matrix}`] : [],
  };
}
