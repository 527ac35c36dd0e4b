import { MOST_LISTED_CHANNELS } from '../../../model/channel-summary.ts';
import { channelNames, hasChannel, planesAreFullSize } from '../../../model/image.ts';
import { planeOf } from '../../../model/steps/results.ts';
import type { Image } from '../../../runtime/addon.ts';
import type { Compute } from '../../../runtime/compute.ts';
import type { RenderLayer } from '../../../runtime/jobs.ts';
import { combine, onlyChannel } from '../../../runtime/planes.ts';
import { everyChannelOf } from '../../../steps/summary.ts';
import type { Evaluator } from '../../evaluator.ts';
import type { Node } from '../../graph.ts';
import { greatestCounted } from '../counted.ts';
import type { KindLook } from './kind.ts';
import { magnitudeLevels } from './levels.ts';

/** Errors in channels that have no colour of their own, such as alpha, show as grey. */
async function withErrorsOf(compute: Compute, layer: RenderLayer, hidden: RenderLayer[]): Promise<RenderLayer> {
  let { source } = layer;
  for (const extra of hidden.filter((other) => String(other.source.subsampling) === String(source.subsampling))) {
    const sum = onlyChannel(compute.plane({ ...source, channels: ['sum'], type: 'f32' }));
    await combine(compute, [source, extra.source], sum);
    source = sum;
  }
  return { ...layer, source };
}

/** Of many channels, each pixel shows the one that is furthest off. */
function largestErrors(node: Node, { puller }: Evaluator): Node {
  const shape = planeOf(node.info, ['largest'], 'f64');
  const info = { ...node.info, planes: [shape] };
  async function make(compute: Compute): Promise<Image> {
    const target = compute.plane(shape);
    await compute.run('largest', { sources: everyChannelOf(await puller.pull(compute, node)), target });
    return { ...info, planes: [target] };
  }
  return { key: `${node.key} largest`, info, from: { make } };
}

export const differenceLook: KindLook = {
  // So that one wrong pixel shows however far one zooms out.
  reduction: 'peak',
  standIn: (node, { channel }, evaluator) =>
    channelNames(node.info).length > MOST_LISTED_CHANNELS &&
    planesAreFullSize(node.info) &&
    !hasChannel(node.info, channel ?? '')
      ? largestErrors(node, evaluator)
      : undefined,
  async levels(viewing) {
    const { evaluator, display, node, channels, counted } = viewing;
    const names = display.channel === undefined ? channelNames(node.info) : channels;
    const levels = await magnitudeLevels(viewing, names);
    const most = counted && (await greatestCounted(evaluator, node, counted, names));
    return most ? { ...levels, range: [levels.signed ? -most : 0, most] } : levels;
  },
  async stage({ evaluator, node, display, channels, sample }, job) {
    if (display.channel !== undefined) return job;
    const names = channelNames(node.info).filter((name) => !channels.includes(name));
    const hidden = await sample(node, names);
    const layers: RenderLayer[] = [];
    for (const layer of job.layers) layers.push(await withErrorsOf(evaluator.compute, layer, hidden));
    return { ...job, layers };
  },
};
