import { triple } from '../../../model/colour.ts';
import { channelNames, nominalRangeOf } from '../../../model/image.ts';
import { BLACK_INK, hasInks, isHighRange, needsManaging, signalChannels } from '../../../model/light.ts';
import { isGuessed } from '../../../model/meaning.ts';
import { scalingOf } from '../../../model/normalisation.ts';
import { lightOf } from '../../../steps/light.ts';
import type { Node } from '../../graph.ts';
import type { KindLook, Viewing } from './kind.ts';
import { plainLevels } from './levels.ts';

const isTakenPlane = ({ from }: Node): boolean =>
  'step' in from && (from.step.op === 'plane' || isTakenPlane(from.inputs[0]));

/** One channel of a picture shows its stored values, and so does grey that may be no picture at all. */
function isManaged({ node, display }: Viewing): boolean {
  const { meaning } = node.info;
  if (!display.managed || !needsManaging(node.info) || scalingOf(node.info)) return false;
  if (channelNames(node.info).includes(display.channel ?? '')) return false;
  if (meaning.model !== 'grey') return true;
  return (
    !display.colourMap && !isTakenPlane(node) && (meaning.profile !== undefined || !isGuessed(meaning, 'transfer'))
  );
}

export const colourLook: KindLook = {
  channels: signalChannels,
  async levels(viewing) {
    if (viewing.channels.length === 3 && scalingOf(viewing.node.info)) return { range: [0, 1] };
    if (!isManaged(viewing)) return plainLevels(viewing);
    const { info } = viewing.node;
    return { range: hasInks(info) ? nominalRangeOf(info) : (await plainLevels(viewing)).range, colourMap: null };
  },
  async stage(scene, job) {
    if (!isManaged(scene)) return job;
    const { evaluator, node, display, range, sample } = scene;
    const { info } = node;
    // A picture that is made for a screen is exposed by its codes, so that it stays comparable with an sRGB one.
    const inLight = isHighRange(info.meaning) || hasInks(info);
    const exposure = inLight ? display.exposure : 0;
    const { light, notes } = await lightOf(evaluator.compute, info, {
      exposure,
      tone: inLight ? display.tone : 'clip',
    });
    scene.notes.push(...notes);
    const swing = (range[1] - range[0]) * 2 ** exposure || 1e-30;
    const [gain, offset] = [nominalRangeOf(info)[1] / swing, -range[0] / swing];
    const { signal } = light;
    const [black] = hasInks(info) ? await sample(node, [BLACK_INK]) : [];
    return {
      ...job,
      light: {
        ...light,
        black,
        signal: triple((c) => [...triple((i) => signal[c][i] * gain), signal[c][3] * gain + offset]),
      },
    };
  },
};
