// The figures and the tiles of a contact sheet. Any number of channels takes one call of a kernel.
import { type ChannelSummary, joinedSummary } from '../../model/channel-summary.ts';
import { UserError } from '../../model/errors.ts';
import { checkInside, sameSize } from '../../model/geometry.ts';
import type { Query, Summaries } from '../../model/queries.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Channel } from '../../runtime/addon.ts';
import { together } from '../../runtime/compute.ts';
import { cropUnder, nameOf } from '../../runtime/planes.ts';
import { everyChannelOf, summariesOf } from '../../steps/summary.ts';
import type { Evaluator } from '../evaluator.ts';

type Sides = Pick<Query<'summary'>, 'recipe' | 'reference' | 'region'>;

/** References go by name, or else by place. There are none unless every channel has one of its size. */
async function channelsIn(
  evaluator: Evaluator,
  { recipe, reference, region }: Sides,
): Promise<{ sources: Channel[]; references: Channel[] | undefined }> {
  const [image, other] = await together([
    evaluator.evaluate(recipe),
    reference &&
      evaluator.evaluate(reference).catch((error) => (error instanceof UserError ? undefined : Promise.reject(error))),
  ]);
  if (region) checkInside('The region', region, image);
  const [ours, theirs] = [everyChannelOf(image), other ? everyChannelOf(other) : []];
  const byName = new Map(theirs.map((channel) => [nameOf(channel), channel]));
  const matched = ours.flatMap((channel, index) => {
    const match = byName.get(nameOf(channel)) ?? theirs[index];
    return match && sameSize(match, channel) ? [match] : [];
  });
  const cut = (channels: Channel[]): Channel[] => (region ? channels.map((each) => cropUnder(each, region)) : channels);
  return { sources: cut(ours), references: matched.length === ours.length ? cut(matched) : undefined };
}

async function ofChannels(evaluator: Evaluator, sides: Sides): Promise<Summaries> {
  const { compute } = evaluator;
  const { sources, references } = await channelsIn(evaluator, sides);
  const [values, errors] = await together([
    summariesOf(compute, sources),
    references && summariesOf(compute, sources, references),
  ]);
  return { values, errors: errors ?? [] };
}

export async function summary(evaluator: Evaluator, { parts, ...sides }: Query<'summary'>): Promise<Summaries> {
  if (!parts) return ofChannels(evaluator, sides);
  const all: { values: ChannelSummary[]; errors: Summaries['errors'] } = { values: [], errors: [] };
  for (const part of parts) {
    const at = ({ source, steps }: Recipe): Recipe => ({ source: { ...source, ...part }, steps });
    const own = { recipe: at(sides.recipe), reference: sides.reference && at(sides.reference) };
    const { values, errors } = await evaluator.scoped((inner) => ofChannels(inner, own));
    const name = String(part.layer ?? part.frame);
    all.values.push(joinedSummary(name, values));
    all.errors.push(errors.length > 0 ? joinedSummary(name, errors as ChannelSummary[]) : undefined);
  }
  return all;
}

export async function tiles(evaluator: Evaluator, { channels, size, ...sides }: Query<'tiles'>): Promise<Uint8Array> {
  const { compute } = evaluator;
  const all = await channelsIn(evaluator, sides);
  const among = (list: Channel[]): Channel[] =>
    channels.map(({ index }) => list[Math.min(index, list.length - 1)] as Channel);
  if (sides.reference && !all.references)
    throw new UserError('unsuitable-image', 'The channels differ in number or size.');
  const target = compute.plane({
    width: size.width,
    height: size.height * channels.length,
    channels: ['level'],
    type: 'u8',
  });
  const ranges = compute.table(Float64Array.from(channels.flatMap(({ range }) => range)));
  await compute.run('tile', {
    sources: among(all.sources),
    references: all.references && among(all.references),
    ranges,
    target,
  });
  return compute.download(target);
}
