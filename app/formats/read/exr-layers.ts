// Sorts the channels of an OpenEXR part into layers, by their names.
import type { Pair } from '../../model/geometry.ts';
import { ALPHA, RGB } from '../../model/image.ts';
import type { ExrPart } from '../codecs.ts';
import { damaged } from '../faults.ts';

const WORDS = ['u32', 'f16', 'f32'];
const OUR_NAMES = ['r', 'g', 'b', 'y', 'a'];
const ORDER = ['r', 'g', 'b', 'x', 'y', 'z', 'u', 'v', 'w', 'ry', 'by'];
const BEAUTY = /(^|\.)(combined|rgba?|beauty|colou?r|image)$/i;

export interface StoredChannel {
  name: string;
  storedName: string;
  /** Its place in the part. */
  index: number;
  word: string;
  subsampling: Pair;
}

export interface ChannelGroup {
  /** Empty for the picture whose channels have no prefix. */
  name: string;
  channels: StoredChannel[];
}

export const escaped = (name: string): string => name.replace(/\p{Cc}/gu, encodeURIComponent);

/** In the file's order, under the file's names. */
export function channelsOf({ names, types, across, down }: ExrPart): StoredChannel[] {
  const all = names.toString().split('\0').slice(0, -1).map(escaped);
  if (new Set(all).size < all.length) throw damaged('two of its channels have one name');
  return all.map((name, index) => ({
    name,
    storedName: name,
    index,
    word: WORDS[types[index] as number] as string,
    subsampling: [across[index] as number, down[index] as number],
  }));
}

/** These letters take our names, unless the file has those too. */
function withOurNames(channels: StoredChannel[], ours: readonly string[]): StoredChannel[] {
  const taken = new Set(channels.map(({ name }) => name));
  return channels.map((channel) => {
    const lower = channel.name.toLowerCase();
    return ours.includes(lower) && !taken.has(lower) ? { ...channel, name: lower } : channel;
  });
}

const placeIn = (order: readonly string[], name: string): number =>
  order.includes(name) ? order.indexOf(name) : order.length;

/** Every channel of a part as one image. */
export const allChannelsOf = (part: ExrPart): StoredChannel[] =>
  withOurNames(channelsOf(part), OUR_NAMES).sort((a, b) => placeIn(OUR_NAMES, a.name) - placeIn(OUR_NAMES, b.name));

const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(10, '0'));

function inOrder(channels: StoredChannel[]): StoredChannel[] {
  const rank = ({ name }: StoredChannel): number =>
    name === ALPHA ? ORDER.length + 1 : placeIn(ORDER, name.toLowerCase());
  return channels.toSorted((a, b) => rank(a) - rank(b) || (padded(a.name) < padded(b.name) ? -1 : 1));
}

/** The channels that make a picture. The Y of a position or a normal is no luminance. */
function pictureAmong(names: readonly string[]): readonly string[] {
  if (RGB.every((name) => names.includes(name))) return [...RGB, ALPHA];
  if (['y', 'RY', 'BY'].every((name) => names.includes(name))) return ['y', 'RY', 'BY', ALPHA];
  return names.includes('y') && names.every((name) => ['y', ALPHA, 'Z'].includes(name)) ? ['y', ALPHA] : names;
}

/** What lies beside a picture under one prefix, such as Z beside RGB, is a layer of its own. */
export function groupsOf(part: ExrPart): ChannelGroup[] {
  const byPrefix = new Map<string, StoredChannel[]>();
  for (const channel of channelsOf(part)) {
    const [, prefix = '', name = channel.name] = /^(.+)\.([^.]+)$/s.exec(channel.name) ?? [];
    byPrefix.set(prefix, [...(byPrefix.get(prefix) ?? []), { ...channel, name }]);
  }
  return [...byPrefix].flatMap(([prefix, stored]) => {
    const hasX = stored.some(({ name }) => name === 'X');
    const channels = inOrder(withOurNames(stored, hasX ? [...RGB, ALPHA] : OUR_NAMES));
    const picture = pictureAmong(channels.map(({ name }) => name));
    const others = channels.filter(({ name }) => !picture.includes(name));
    return [
      { name: prefix, channels: channels.filter(({ name }) => picture.includes(name)) },
      ...others.map((channel) => ({ name: channel.storedName, channels: [channel] })),
    ];
  });
}

/** Whether OpenEXR's RGBA interface would make colours of these channels. */
export const isLuminanceAndChroma = ({ channels }: ChannelGroup): boolean =>
  /^y:1,1 RY:2,2 BY:2,2( a:1,1)?$/.test(channels.map(({ name, subsampling }) => `${name}:${subsampling}`).join(' ')) &&
  channels.every(({ name, storedName }) => storedName.endsWith(name.toUpperCase()));

/** The least is the main layer's. `name` is empty for channels without a prefix in a part without a name. */
export function rankAsMain(name: string, channels: readonly string[]): number {
  if (!RGB.every((channel) => channels.includes(channel))) return channels[0] === 'y' ? 5 : 6;
  if (name === '') return 0;
  if (BEAUTY.test(name)) return /^Composite\./.test(name) ? 2 : 1;
  return /crypto/i.test(name) ? 7 : name.includes('.') ? 4 : 3;
}

/** A part often repeats its channels' prefix, or the other way round. */
export function nameInPart(part: string, prefix: string): string {
  if (!part || !prefix) return part || prefix;
  return `${prefix}.`.startsWith(`${part}.`) || part.startsWith(`${prefix}.`) ? prefix : `${part}.${prefix}`;
}
