// What each container for still pictures can hold.

import { channelNames, depthOf, type ImageInfo, planesAreFullSize, sampleTypeOf } from '../../model/image.ts';
import { isFloat, SAMPLE_TYPES, type SampleType } from '../../model/samples.ts';
import type { Keeping } from '../output.ts';

export interface Capacity extends Keeping {
  types: readonly SampleType[];
  /** The numbers of channels that it holds, if not any. */
  channelCounts?: readonly number[];
  /** It gives channels no meaning, so Y'CbCr 4:4:4 is three channels like any others. */
  anyChannels?: boolean;
  /** It records the names of channels. */
  anyNames?: boolean;
}

const UP_TO_FOUR = [1, 2, 3, 4];

export const CAPACITIES: Record<'png' | 'npy' | 'tif' | 'exr' | 'pfm' | 'pnm' | 'flo', Capacity> = {
  png: {
    label: 'PNG',
    types: ['u8', 'u16'],
    channelCounts: UP_TO_FOUR,
    records: ['profile', 'primaries', 'transfer', 'orientation'],
    alpha: 'straight',
  },
  npy: { label: 'NumPy', types: SAMPLE_TYPES, anyChannels: true, records: [] },
  tif: {
    label: 'TIFF',
    types: SAMPLE_TYPES,
    channelCounts: UP_TO_FOUR,
    records: ['profile', 'primaries', 'orientation'],
    alpha: 'either',
  },
  exr: { label: 'OpenEXR', types: ['f32'], anyNames: true, records: ['primaries', 'window'], alpha: 'premultiplied' },
  pfm: { label: 'PFM', types: ['f32'], channelCounts: [1, 3], records: [] },
  flo: { label: '.flo', types: ['f32'], channelCounts: [2], anyChannels: true, records: [] },
  pnm: { label: 'PNM', types: ['u8', 'u16'], channelCounts: [1, 3], records: ['white'] },
};

export const Y4M: Keeping = {
  label: 'Y4M',
  records: ['levels'],
  alpha: 'straight',
  sitingOf: ([across, down]) => (across > 1 && down === 1 ? 'left' : undefined),
};
export const RAW: Keeping = { label: 'A raw file', records: [] };

/** Whether it can store the image's very samples. */
export function holds({ types, channelCounts, anyChannels, anyNames }: Capacity, image: ImageInfo): boolean {
  const { model } = image.meaning;
  const channels = channelNames(image);
  // Inks or named layers would read back as RGB and alpha.
  const hasOwnNames =
    model === 'data' && channels.length > 1 && channels.length <= 4 && !/^c\d/.test(channels[0] as string);
  const keepsChannels = anyChannels || (model !== 'ycbcr' && (anyNames || !hasOwnNames));
  return (
    keepsChannels &&
    types.includes(sampleTypeOf(image)) &&
    channelCounts?.includes(channels.length) !== false &&
    planesAreFullSize(image)
  );
}

/** Samples of more than 8 bits get all 16 in a picture, so that none is lost and white is white. */
export const rgbDepthFor = (image: ImageInfo): 8 | 16 =>
  isFloat(sampleTypeOf(image)) || (depthOf(image) ?? 16) > 8 ? 16 : 8;
