// Samples that are coded as runs, whose length only a walk over them can tell.
import type { Size } from '../../model/geometry.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs, type Placed, rowsFrom, surveyed } from '../codecs.ts';
import type { InputFile } from '../input.ts';

export interface Runs {
  end: number;
  /** Whether any pixel of a TGA has a fourth byte that is not zero. */
  usesFourthByte: boolean;
  decode(compute: Compute): Promise<Placed>;
}

/** Enough for any header and end mark. */
const SPARE_BYTES = 64;

export async function runsAt(
  file: InputFile,
  start: number,
  format: 'Tga' | 'Radiance' | 'Qoi',
  { width, height }: Size,
  pixelBytes: number,
): Promise<Runs> {
  file.checkHolds(start);
  const shape = { width, height, pixelBytes };
  // No coding doubles a pixel, so the rest of a long stream is left alone.
  const most = Math.min(file.size, start + 2 * pixelBytes * (width + 1) * height + SPARE_BYTES);
  const survey = await surveyed(() => codecs[`survey${format}`]({ ...file.part(start, most), ...shape }));
  const end = start + survey.end;
  return {
    end,
    usesFourthByte: Boolean(survey.usesFourthByte),
    async decode(compute) {
      const [rows] = await rowsFrom(compute, () => codecs[`decode${format}`]({ ...file.part(start, end), ...shape }));
      return rows as Placed;
    },
  };
}
