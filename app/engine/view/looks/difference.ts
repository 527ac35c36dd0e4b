import { channelNames } from '../../../model/image.ts';
import type { Compute } from '../../../runtime/compute.ts';
import type { RenderLayer } from '../../../runtime/jobs.ts';
import { combine, onlyChannel } from '../../../runtime/planes.ts';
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

export const differenceLook: KindLook = {
  // So that one wrong pixel shows however far one zooms out.
  reduction: 'peak',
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
