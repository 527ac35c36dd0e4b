// Y'CbCr in TIFF. Each unit holds the luma of the pixels that share their chroma, row by row, and then that chroma.
import { lumaWeights, MATRICES } from '../../model/colour.ts';
import { subsampledRect, wholeOf } from '../../model/geometry.ts';
import { type PlaneInfo, YCBCR } from '../../model/image.ts';
import { type Meaning, type SomeFacts, ycbcrMeaning } from '../../model/meaning.ts';
import { wordField } from '../../model/raw/fields.ts';
import type { Memory, Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs, type PackingJob, type TiffPage } from '../codecs.ts';
import { unsupported } from '../faults.ts';
import { withUsualTransfer } from '../metadata.ts';
import { packedPlane } from '../packing.ts';

const COSITED = 2;
const WEIGHT_TOLERANCE = 0.002;

export function ycbcrMeaningOf(page: TiffPage, colours: SomeFacts | undefined): Meaning {
  const { coefficients = lumaWeights('bt601'), levels: [black = 0] = [], positioning, down } = page;
  const matrix = MATRICES.find((name) =>
    lumaWeights(name).every((weight, index) => Math.abs(weight - (coefficients[index] as number)) < WEIGHT_TOLERANCE),
  );
  if (!matrix) throw unsupported("its Y'CbCr has the weights of no known matrix");
  const siting = positioning !== COSITED ? 'centre' : down > 1 ? 'top-left' : 'left';
  const meaning = ycbcrMeaning('file', { ...colours, matrix, siting, range: black > 0 ? 'limited' : 'full' });
  return withUsualTransfer({ ...meaning, standsForRgb: true });
}

export const ycbcrPlanesOf = (page: TiffPage): PlaneInfo[] =>
  YCBCR.map((name, index) => {
    const subsampling = index ? ([page.across, page.down] as const) : ([1, 1] as const);
    const size = subsampledRect(wholeOf(page), subsampling);
    return { ...packedPlane(size, [name], page.bits > 8 ? 'u16' : 'u8'), subsampling };
  });

export async function unpackYcbcr(compute: Compute, memory: Memory, page: TiffPage): Promise<Plane[]> {
  const { across, down, pitch, height, planar } = page;
  const planes = ycbcrPlanesOf(page).map((plane) => compute.plane(plane, plane.pitch));
  const [luma, cb, cr] = planes as [Plane, Plane, Plane];
  const size = page.bits / 8;
  /** `count` samples of each unit go to a row of `target`, from the unit's sample `first` on. */
  const part = (target: Plane, first: number, count: number): PackingJob['planes'][0] => {
    const field = wordField('', size > 1 ? 'u16' : 'u8', planar ? size : (across * down + 2) * size);
    const slots = Array.from({ length: count }, (_, index) => ({ byte: index * size, shift: 0 }));
    const offset = first * (planar ? pitch * height : size);
    return { offset, pitch, fields: [{ ...field, slots, samples: { ...target, index: 0 } }] };
  };
  const lumaRows = Array.from({ length: Math.min(down, height) }, (_, row) => {
    const rows = { offset: row * luma.pitch, pitch: down * luma.pitch, height: Math.ceil((height - row) / down) };
    return part({ ...luma, ...rows }, row * across, across);
  });
  const parts = [...lumaRows, part(cb, across * down, 1), part(cr, across * down + 1, 1)];
  await compute.call(() => codecs.unpack({ memory, planes: parts }));
  return planes;
}
