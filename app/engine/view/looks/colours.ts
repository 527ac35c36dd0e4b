// Colours as kernels take them.
import type { Triple } from '../../../model/colour.ts';

export const packedColour = ([red, green, blue]: Triple): number =>
  ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;

/** It is made when it is first asked for. */
export function colourTable(length: number, colourOf: (index: number) => Triple): () => Int32Array {
  let table: Int32Array | undefined;
  return () => (table ??= Int32Array.from({ length }, (_, index) => packedColour(colourOf(index))));
}
