// Making the sRGB picture that a pane shows.
import * as z from 'zod';
import { ALPHA, depthOf, hasChannel, type ImageInfo, RGB } from '../image.ts';
import {
  hasInks,
  hasOwnGamut,
  hasOwnTables,
  isHighRange,
  primariesOf,
  signalChannels,
  TONES,
  usualTone,
} from '../light.ts';
import { CODING_FACTS, isGuessed, meaningOf } from '../meaning.ts';
import { note } from '../notes.ts';
import { PRIMARIES, primariesName } from '../primaries.ts';
import { transferName } from '../transfer.ts';
import { CHROMA_REACH, inPlace, inWholeSamples, type StepDefinition } from './definition.ts';
import { notesAfterUsing, planeOf, unsuitable } from './results.ts';

const toneSchema = z.strictObject({
  op: z.literal('tone'),
  exposure: z.number().min(-32).max(32).default(0).describe('the stops by which to brighten the linear light'),
  tone: z.enum(TONES).optional().describe('the tone curve (default: shoulder for PQ and HLG, else clip)'),
  depth: z.int().min(8).max(16).optional().describe('the bits of the result (default: 8 of 8 bits, else 16)'),
});

/** Such as `The PQ signal of BT.2020 primaries was`. */
function subjectOf(image: ImageInfo): string {
  const { meaning } = image;
  const { transfer = 'srgb', profile } = meaning;
  const samples = hasInks(image) ? 'The inks' : 'The codes';
  if (profile && hasOwnTables(meaning)) return `${samples}, by the profile ${profile.name}, were`;
  if (hasInks(image)) return 'The inks, which have no profile, were';
  const assumed = isGuessed(meaning, 'transfer') ? ' (assumed)' : '';
  const gamut = hasOwnGamut(meaning) ? ` of ${primariesName(primariesOf(meaning))} primaries` : '';
  return `The ${transferName(transfer)}${transfer === 'linear' ? '' : ' signal'}${assumed}${gamut} was`;
}

type ToneStep = z.output<typeof toneSchema>;

const depthAfter = ({ depth }: ToneStep, image: ImageInfo): number =>
  depth ?? ((depthOf(image) ?? 16) <= 8 && !isHighRange(image.meaning) ? 8 : 16);

/** A sentence without its full stop. */
export function describeToning(step: ToneStep, image: ImageInfo): string {
  const { exposure, tone: curve = usualTone(image.meaning) } = step;
  const how = [
    ...(exposure ? [`an exposure of ${exposure > 0 ? '+' : ''}${exposure}`] : []),
    ...(curve === 'clip' ? [] : [`the ${curve} tone curve`]),
  ];
  const settings = how.length > 0 ? `, with ${how.join(' and ')}` : '';
  return `${subjectOf(image)} encoded as sRGB in ${depthAfter(step, image)} bits${settings}`;
}

export const tone: StepDefinition<typeof toneSchema> = {
  label: 'To sRGB',
  schema: toneSchema,
  describe(step, [image]) {
    const { meaning } = image;
    if (!signalChannels(image)) throw unsuitable("Making sRGB needs a picture in RGB, grey, Y'CbCr or CMYK", image);
    const depth = depthAfter(step, image);
    const isGrey = meaning.model === 'grey';
    const alpha = hasChannel(image, ALPHA) ? [ALPHA] : [];
    return {
      ...image,
      planes: [planeOf(image, [...(isGrey ? ['y'] : RGB), ...alpha], depth > 8 ? 'u16' : 'u8')],
      meaning: meaningOf(isGrey ? 'grey' : 'rgb', 'user', {
        depth,
        transfer: 'srgb',
        primaries: isGrey ? undefined : PRIMARIES.sRGB,
        alpha: meaning.alpha && 'straight',
      }),
      notes: [...notesAfterUsing(image, CODING_FACTS), note('converted', `${describeToning(step, image)}.`)],
    };
  },
  needs: (_, region, inputs) => inPlace(inWholeSamples(region, inputs, CHROMA_REACH)),
  namesChannels: true,
};
