import { INVALID_COLOUR } from '../../../model/colour-maps.ts';
import { colourOfDirection } from '../../../model/flow-wheel.ts';
import { channelNames, channelOf, invalidOf } from '../../../model/image.ts';
import type { Channel } from '../../../runtime/addon.ts';
import { together } from '../../../runtime/compute.ts';
import type { RenderLayer } from '../../../runtime/jobs.ts';
import { remembered } from '../../../runtime/planes.ts';
import { type Patches, patchesOf, quantile } from '../../../runtime/sampling.ts';
import { colourTable, packedColour } from './colours.ts';
import type { KindLook, Viewing } from './kind.ts';
import { scalarLook } from './scalar.ts';

const WHEEL_SIZE = 2048;
const PLACES = 192;
/** In device pixels. */
const ARROW_SPACING = 32;
/** A vector this much longer than nearly all others is an outlier. */
const OUTLYING = 1.5;

const wheel = colourTable(WHEEL_SIZE, (index) => colourOfDirection(index / WHEEL_SIZE));

/** Undefined where one channel shows alone. */
function componentsOf({ node, display }: Viewing): string[] | undefined {
  const names = channelNames(node.info);
  return names.length > 1 && !names.includes(display.channel as string) ? names.slice(0, 2) : undefined;
}

async function longestOf({ evaluator: { compute }, whole }: Viewing, names: string[]): Promise<number> {
  const image = await whole();
  const [channels, invalid] = [names.map((name) => channelOf(image, name)), invalidOf(image)];
  return remembered(channels[0] as Channel, `longest ${invalid}`, async () => {
    const [across, down] = (await together(channels.map((each) => patchesOf(compute, each, PLACES)))) as [
      Patches,
      Patches,
    ];
    const lengthAt = (x: number, i: number): number =>
      x === invalid || down.samples[i] === invalid ? Number.NaN : Math.hypot(x, down.samples[i] as number);
    const lengths = Float64Array.from(across.samples, lengthAt)
      .filter((length) => length > 0 && length < Infinity)
      .sort();
    const [usual, most] = [quantile(lengths, 0.99), quantile(lengths, 1)];
    return (most > OUTLYING * usual ? usual : most) || 1;
  });
}

export const vectorsLook: KindLook = {
  channels: (image) => channelNames(image).slice(0, 1),
  async levels(viewing) {
    const names = componentsOf(viewing);
    if (!names) return scalarLook.levels(viewing);
    return { range: [0, await longestOf(viewing, names)], legend: { kind: 'wheel' } };
  },
  async paint(scene, job) {
    const names = componentsOf(scene);
    if (!names) return scalarLook.paint(scene, job);
    const { evaluator, node, display, range, viewport, rect, sample } = scene;
    const [across, down] = (await sample(node, names)) as [RenderLayer, RenderLayer];
    // The grid starts at the picture's corner, so that arrows move with a pan.
    const gridFrom = (corner: number): number => ((Math.round(corner) % ARROW_SPACING) + ARROW_SPACING) % ARROW_SPACING;
    await evaluator.compute.run('paintVectors', {
      across,
      down,
      target: job.target,
      wheel: evaluator.compute.table(wheel()),
      wheelSize: WHEEL_SIZE,
      longest: range[1],
      invalid: invalidOf(node.info) ?? Number.NaN,
      invalidColour: packedColour(INVALID_COLOUR),
      arrowSpacing: display.arrows === false ? 0 : ARROW_SPACING,
      arrowLeft: gridFrom(-viewport.left * viewport.scaleX - rect.x),
      arrowTop: gridFrom(-viewport.top * viewport.scaleY - rect.y),
    });
  },
};
