// An image as a pane shows it, at one screen pixel for each of its own.
import { type Display, displaySchema, LABEL_OPACITY } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { formatSize, sameSize } from '../../model/geometry.ts';
import { ALPHA, RGB, resolveChannel } from '../../model/image.ts';
import { meaningOf } from '../../model/meaning.ts';
import { planeOf } from '../../model/steps/results.ts';
import { step } from '../../model/steps.ts';
import { addon, type Channel, type Image, type Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { channelsOf, combine, interleave, onlyChannel } from '../../runtime/planes.ts';
import type { Evaluator } from '../evaluator.ts';
import { imageNode } from '../graph.ts';
import { renderNode } from './render.ts';

async function screenOf(evaluator: Evaluator, image: Image, display: Display): Promise<Plane> {
  const viewport = { width: image.width, height: image.height, left: 0, top: 0, scaleX: 1, scaleY: 1 };
  const { pixels } = await renderNode(evaluator, imageNode('', image), { display, viewport });
  return { ...planeOf(image, [...RGB, ALPHA], 'u8'), offset: 0, memory: evaluator.compute.own(addon.upload(pixels)) };
}

async function laidOver(compute: Compute, top: Plane, under: Plane): Promise<Plane> {
  const target = compute.plane({ ...under, channels: RGB });
  const weighed = async (plane: Plane, index: number): Promise<Channel> => {
    const result = onlyChannel(compute.plane({ ...plane, channels: ['weighed'] }));
    const alpha = { ...top, index: 3 };
    await compute.run('premultiply', {
      source: { ...plane, index },
      alpha,
      target: result,
      opaque: 255,
      undo: false,
      limits: [0, 255],
    });
    return result;
  };
  for (const channel of channelsOf(target)) {
    const { index } = channel;
    await combine(compute, [{ ...under, index }, await weighed(under, index), await weighed(top, index)], channel, {
      gains: [1, -1, 1],
    });
  }
  return target;
}

/** With `over`, the image is taken for labels, and lies over that picture. The evaluator must have no cache. */
export async function draw(evaluator: Evaluator, image: Image, given: Display, over?: Image): Promise<Image> {
  const { compute } = evaluator;
  const display = given.channel === undefined ? given : { ...given, channel: resolveChannel(image, given.channel) };
  const { width, height, file, notes } = over ?? image;
  const picture = (plane: Plane): Image => ({ width, height, file, notes, meaning: meaningOf('rgb'), planes: [plane] });
  if (!over) {
    const screen = await screenOf(evaluator, image, { ...display, opacity: undefined });
    return picture(await interleave(compute, channelsOf(screen).slice(0, 3), RGB));
  }
  if (!sameSize(image, over))
    throw new UserError(
      'unsuitable-image',
      `The labels are ${formatSize(image)}, but the picture is ${formatSize(over)}.`,
    );
  const labels = await evaluator.apply(image, [step('assume', { kind: 'labels' })]);
  const top = await screenOf(evaluator, labels, { ...display, opacity: display.opacity ?? LABEL_OPACITY });
  return picture(await laidOver(compute, top, await screenOf(evaluator, over, displaySchema.parse({}))));
}
