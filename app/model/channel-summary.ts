// An image of many channels is summarised, where one of a few has its figures listed.

import { counted } from './checks/verdict.ts';
import { channelNames, type ImageInfo } from './image.ts';
import { someNames } from './layers.ts';
import type { ChannelNorms, Figure } from './norms.ts';

/** More channels than this are no picture. */
export const MOST_COLOURS = 4;
export const MOST_LISTED_CHANNELS = 16;

/** All but the counts are of the finite samples, and `null` if there are none. */
export interface ChannelSummary {
  name: string;
  count: number;
  min: Figure;
  max: Figure;
  mean: Figure;
  deviation: Figure;
  nan: number;
  infinite: number;
}

/** The channels whose numbers the window shows: all of a few, and of many the one that is wanted or else the first. */
export function listedChannels(image: ImageInfo, wanted: string | undefined): string[] {
  const names = channelNames(image);
  return names.length > MOST_LISTED_CHANNELS ? [names.find((name) => name === wanted) ?? (names[0] as string)] : names;
}

/** An array's `c37` is channel 37. */
export const channelNumber = (name: string): string => name.replace(/^c(?=\d+$)/, '');

export const namedChannels = (names: readonly string[]): string =>
  `${names.length > 1 ? 'channels' : 'channel'} ${someNames(names.map(channelNumber), 5)}`;

/** The figures of all the channels together. */
export function joinedSummary(name: string, channels: readonly ChannelSummary[]): ChannelSummary {
  const total = (of: (channel: ChannelSummary) => number): number => channels.reduce((sum, each) => sum + of(each), 0);
  const finiteIn = ({ count, nan, infinite }: ChannelSummary): number => count - nan - infinite;
  const counts = {
    count: total(({ count }) => count),
    nan: total(({ nan }) => nan),
    infinite: total((c) => c.infinite),
  };
  const finite = total(finiteIn);
  if (finite === 0) return { name, ...counts, min: null, max: null, mean: null, deviation: null };
  const mean = total((each) => finiteIn(each) * (each.mean ?? 0)) / finite;
  const squares = total((each) => finiteIn(each) * ((each.deviation ?? 0) ** 2 + ((each.mean ?? 0) - mean) ** 2));
  const min = channels.reduce((least, each) => Math.min(least, each.min ?? Infinity), Infinity);
  const max = channels.reduce((most, each) => Math.max(most, each.max ?? -Infinity), -Infinity);
  return { name, ...counts, min, max, mean, deviation: Math.sqrt(squares / finite) };
}

/** Those in which NaN or Inf stands against a number come first. */
export const worstChannels = <Channel extends ChannelNorms>(channels: readonly Channel[], count: number): Channel[] =>
  channels
    .toSorted((a, b) => Math.sign(b.nonFinite) - Math.sign(a.nonFinite) || (b.maxAbs ?? 0) - (a.maxAbs ?? 0))
    .slice(0, count);

/** Something that stands out in some channels. */
export interface Finding {
  channels: string[];
  /** A clause, such as `channel 37 is all zero`. */
  text: string;
}

/** A range this many times the middle one is no longer of a kind with the others. */
const OUTLYING_RANGE = 100;

export const spanOf = ({ min, max }: ChannelSummary): number => (max ?? 0) - (min ?? 0);
const isFlat = (channel: ChannelSummary): boolean => spanOf(channel) === 0 && channel.nan + channel.infinite === 0;

/** What stands out in channels and not in their `references`. */
export function findingsIn(channels: readonly ChannelSummary[], references: readonly ChannelSummary[] = []): Finding[] {
  const spans = channels.map(spanOf).filter(Boolean);
  const usual = spans.sort((a, b) => a - b)[spans.length >> 1] ?? Infinity;
  const finding = (
    test: (channel: ChannelSummary) => unknown,
    say: (found: ChannelSummary[], named: string) => string,
  ) => {
    const found = channels.filter((channel, index) => test(channel) && !(references[index] && test(references[index])));
    const names = found.map(({ name }) => name);
    return found.length > 0 ? [{ channels: names, text: say(found, namedChannels(names)) }] : [];
  };
  const being = (state: string) => (found: ChannelSummary[], named: string) =>
    `${named} ${found.length > 1 ? 'are' : 'is'} ${state}`;
  const holding = (key: 'nan' | 'infinite', noun: string) => (found: ChannelSummary[], named: string) => {
    const count = found.reduce((sum, channel) => sum + channel[key], 0);
    return `${count === 1 ? `one ${noun}` : counted(count, noun)} in ${named}`;
  };
  return [
    ...finding((channel) => isFlat(channel) && channel.max === 0, being('all zero')),
    ...finding((channel) => isFlat(channel) && channel.max !== 0, being('constant')),
    ...finding(({ nan }) => nan, holding('nan', 'NaN')),
    ...finding(({ infinite }) => infinite, holding('infinite', 'Inf')),
    ...finding(
      (channel) => spanOf(channel) > OUTLYING_RANGE * usual,
      being(`over ${OUTLYING_RANGE} times as wide in range as most`),
    ),
  ];
}

export const findingsInWords = (findings: readonly Finding[]): string =>
  findings.map(({ text }) => text).join('; ') || 'no channel is constant, and every sample is finite';
