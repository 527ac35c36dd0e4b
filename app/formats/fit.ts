// Decides whether a container can hold an image, and says what would help where it cannot.
import type { Image } from '../engine/addon.ts';
import type { Compute } from '../engine/compute.ts';
import { toRgb } from '../engine/steps/colour.ts';
import { UserError } from '../model/errors.ts';
import { sameSize } from '../model/geometry.ts';
import { ALPHA, channelNames, depthOf, hasChannel, RGB, sampleTypeOf, summarise, YCBCR } from '../model/image.ts';
import { isFloat } from '../model/samples.ts';
import { step } from '../model/steps.ts';
import type { Writer } from './output.ts';

export interface Fitted {
  image: Image;
  channels: readonly string[];
  notes: string[];
}

/** Containers store colour in one order, whatever the image's layout, with alpha last. */
export function usualOrder(image: Image): readonly string[] {
  const colours = {
    rgb: RGB,
    ycbcr: YCBCR,
    grey: channelNames(image).filter((name) => name !== ALPHA),
    data: undefined,
  }[image.colour.model];
  return colours ? [...colours, ...(hasChannel(image, ALPHA) ? [ALPHA] : [])] : channelNames(image);
}

/** The pixel format nearest to the image that the writer holds. */
function suggestion(image: Image, { types, channelCounts }: Writer): string {
  const alpha = hasChannel(image, ALPHA) && channelCounts?.includes(4) !== false;
  const grey = channelNames(image).length === 1;
  const float = !types.includes('u8') || (isFloat(sampleTypeOf(image)) && types.includes('f32'));
  const byDepth = grey
    ? ['gray', 'gray16le', 'grayf32le']
    : alpha
      ? ['rgba', 'rgba64le', 'rgbaf32le']
      : ['rgb24', 'rgb48le', 'rgbf32le'];
  return byDepth[float ? 2 : Number((depthOf(image) ?? 16) > 8)] as string;
}

function holds(writer: Writer, image: Image): boolean {
  return (
    writer.types.includes(sampleTypeOf(image)) &&
    writer.channelCounts?.includes(channelNames(image).length) !== false &&
    image.planes.every((plane) => sameSize(plane, image)) &&
    (image.colour.model !== 'ycbcr' || writer.takes444 === true)
  );
}

export async function fitTo(
  compute: Compute,
  given: Image,
  writer: Writer,
  label: string,
  path: string,
): Promise<Fitted> {
  const decodes = given.colour.model === 'ycbcr' && given.colour.standsForRgb;
  const image = decodes ? await toRgb(compute, given, step('rgb', {})) : given;
  const channels = usualOrder(image);
  if (holds(writer, image)) {
    return { image, channels, notes: decodes ? [`The stored Y'CbCr became RGB, as ${label} has no Y'CbCr.`] : [] };
  }
  const converts = image.colour.model !== 'data' || channels.length === 1;
  const remedies = [
    ...(converts ? [`convert it with --to ${suggestion(image, writer)}`] : []),
    ...(channels.length > 1 ? [`pick one channel with --plane ${channels[0]}`] : []),
    ...(image.colour.model === 'ycbcr' ? ['write .y4m'] : ['write .npy']),
  ];
  throw new UserError(`${path}: ${label} cannot hold ${summarise(image)}; ${remedies.join(', or ')}.`);
}
