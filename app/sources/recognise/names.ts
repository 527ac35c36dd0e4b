// The kind of data that a file's name, or that of its folder, speaks of.
import { colourChannelNames, depthOf, type ImageInfo, sampleTypeOf } from '../../model/image.ts';
import type { Kind } from '../../model/meaning.ts';
import { isFloat, isSigned } from '../../model/samples.ts';

const oneOf = (words: string): RegExp => new RegExp(` (${words})(s|es)?( ?maps?)? `);
const WORDS = {
  multiField: oneOf('msdf|mtsdf'),
  field: oneOf('sdf|tsdf|signed distance|distance ?field'),
  flow: oneOf('flow|optflow|opticalflow|motion ?vector'),
  labels: oneOf('label|labelid|seg|semseg|segmentation|semantic|instance|panoptic|annotation'),
  mask: oneOf('mask'),
  disparity: oneOf('disp|disparity'),
  depth: oneOf('depth|zdepth|zbuffer|heightmap|elevation|dem'),
};
/** Other senses of these words. */
const NO_HINT = / (bit|colou?r) depth | depth (of|bits?) /g;
/** What these store is a picture of the data at best. */
const LOSSY_FORMATS = ['jpeg'];

const wordsOf = (name: string): string =>
  ` ${name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')} `.replace(NO_HINT, ' ');

function kindOfWords(words: string, image: ImageInfo): Kind | undefined {
  const says = (word: keyof typeof WORDS): boolean => WORDS[word].test(words);
  const [type, colours] = [sampleTypeOf(image), colourChannelNames(image).length];
  const channels = image.planes.reduce((sum, plane) => sum + plane.channels.length, 0);
  if (says('multiField') && colours === 3) return 'distance';
  if (
    says('flow') &&
    (isFloat(type) || isSigned(type)) &&
    (channels === 2 || image.file?.format === 'pfm') &&
    channels > 1
  )
    return 'vectors';
  if (says('labels') && (channels === 1 || (colours === 3 && type === 'u8'))) return 'labels';
  if (says('mask') && image.file?.palette) return 'labels';
  if (channels > 1) return undefined;
  if (says('field')) return 'distance';
  if (says('mask')) return 'mask';
  return says('disparity') || (says('depth') && (depthOf(image) ?? 32) > 8) ? 'scalar' : undefined;
}

/** Whether an image may be something other than a picture, though its file does not say so. */
export function mayBeData({ meaning, file }: ImageInfo): boolean {
  const isVideo = meaning.model === 'ycbcr' || 'range' in meaning;
  const isSettled = meaning.kind !== 'colour' && meaning.kind !== 'scalar' && meaning.kind !== 'vectors';
  return !isVideo && !isSettled && !LOSSY_FORMATS.includes(file?.format ?? '');
}

/** Only one that suits the image's channels and type. A layer's name comes first, and a folder's counts where its files are only numbered. */
export function kindInName(path: string, image: ImageInfo): Kind | undefined {
  const [name = '', folder = ''] = path.split(/[\\/]/).reverse();
  const stem = name.replace(/\.[^.]*$/, '');
  const isNumbered = /^(frame|img|image)?[\d_.-]+$/i.test(stem);
  const { layer, layers = [] } = image.file ?? {};
  const isMainLayer = layer === undefined || layer === layers[0]?.name;
  const ofLayer = layer === undefined ? undefined : kindOfWords(wordsOf(layer), image);
  return ofLayer ?? (isMainLayer ? kindOfWords(wordsOf(isNumbered ? folder : stem), image) : undefined);
}
