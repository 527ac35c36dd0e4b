// The file types that the window offers for a pane's samples.
import { CONTAINER_EXTENSIONS, RAW_EXTENSIONS } from './extensions.ts';

export interface ExportType {
  label: string;
  /** The first is given to a name that has none of them. */
  extensions: readonly string[];
  holds: string;
}

export const EXPORT_TYPES = {
  png: { label: 'PNG', extensions: ['png'], holds: '8 or 16 bits, for any viewer' },
  jpeg: { label: 'JPEG', extensions: CONTAINER_EXTENSIONS.jpeg, holds: '8 bits, small but lossy' },
  tiff: { label: 'TIFF', extensions: CONTAINER_EXTENSIONS.tiff, holds: 'integers or floats' },
  exr: { label: 'OpenEXR', extensions: CONTAINER_EXTENSIONS.exr, holds: 'floats, in named channels' },
  pfm: { label: 'PFM', extensions: CONTAINER_EXTENSIONS.pfm, holds: 'grey or RGB floats' },
  npy: { label: 'NumPy array', extensions: CONTAINER_EXTENSIONS.npy, holds: 'the samples as they are' },
  flo: { label: 'Middlebury flow', extensions: CONTAINER_EXTENSIONS.flo, holds: 'vectors of two floats' },
  y4m: { label: 'Y4M', extensions: CONTAINER_EXTENSIONS.y4m, holds: "Y'CbCr planes, with a header" },
  raw: { label: 'Raw samples', extensions: RAW_EXTENSIONS, holds: 'any planes, with no header' },
} satisfies Record<string, ExportType>;

export type ExportTypeId = keyof typeof EXPORT_TYPES;
export const EXPORT_TYPE_IDS = Object.keys(EXPORT_TYPES) as ExportTypeId[];
