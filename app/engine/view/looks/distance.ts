import { edgeOf } from '../../../model/image.ts';
import type { RenderLayer } from '../../../runtime/jobs.ts';
import { combine, onlyChannel } from '../../../runtime/planes.ts';
import type { KindLook } from './kind.ts';
import { magnitudeLevels, plainLevels } from './levels.ts';

/** The three channels of a multi-channel field show as the colours by which people know it. */
export const distanceLook: KindLook = {
  async levels(viewing) {
    const { node, channels, rangeOf } = viewing;
    if (channels.length > 1) return plainLevels(viewing);
    const [low, high] = await rangeOf(channels);
    const edge = edgeOf(node.info, [low, high]);
    if (edge === 0) return { colourMap: 'perceptual', ...(await magnitudeLevels(viewing, channels)) };
    const most = Math.max(edge - low, high - edge) || 1;
    return { range: [edge - most, edge + most], signed: true, colourMap: 'diverging' };
  },
  async stage({ evaluator: { compute }, node, channels, display, rangeOf }, job) {
    if (channels.length > 1) return job;
    const contour = display.contour ?? true;
    const edge = edgeOf(node.info, await rangeOf(channels));
    if (edge === 0) return { ...job, contour };
    // Lines are drawn at 0 and at multiples of their spacing, so the edge value is moved there.
    const layer = job.layers[0] as RenderLayer;
    const source = onlyChannel(compute.plane({ ...layer.source, channels: ['distance'], type: 'f32' }));
    await combine(compute, [layer.source], source, { offset: -edge });
    const [[gain, , , offset], second, third] = job.matrix;
    return {
      ...job,
      contour,
      layers: [{ ...layer, source }],
      matrix: [[gain, 0, 0, offset + gain * edge], second, third],
    };
  },
};
