import { INVALID_COLOUR } from '../../../model/colour-maps.ts';
import { invalidOf } from '../../../model/image.ts';
import { BACKGROUND_COLOUR, colourOfIndex, LABEL_COLOURS, labelChannels } from '../../../model/labels.ts';
import { labelsOf } from '../../../steps/labels.ts';
import { colourTable, packedColour } from './colours.ts';
import type { KindLook } from './kind.ts';

const MOST_IN_LEGEND = 256;
const palette = colourTable(LABEL_COLOURS, colourOfIndex);

export const labelsLook: KindLook = {
  // The mean of two ids is a third.
  reduction: 'nearest',
  channels: labelChannels,
  async levels({ evaluator, channels, whole }) {
    const labels = await labelsOf(evaluator.compute, await whole(), channels);
    const more = Math.max(labels.length - MOST_IN_LEGEND, 0);
    return { range: [0, 1], legend: { kind: 'labels', labels: labels.slice(0, MOST_IN_LEGEND), more } };
  },
  paint: ({ evaluator: { compute }, node, display }, { layers, target }) =>
    compute.run('paintLabels', {
      layers,
      target,
      palette: compute.table(palette()),
      paletteSize: LABEL_COLOURS,
      invalid: invalidOf(node.info) ?? Number.NaN,
      invalidColour: packedColour(INVALID_COLOUR),
      backgroundColour: packedColour(BACKGROUND_COLOUR),
      outlines: display.outlines ?? display.opacity !== undefined,
      clear: display.opacity !== undefined,
      opacity: Math.round(255 * (display.opacity ?? 1)),
    }),
};
