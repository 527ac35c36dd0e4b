// An array as frames of an image.
import { MOST_COLOURS } from '../../model/channel-summary.ts';
import { counted } from '../../model/checks/verdict.ts';
import { UserError } from '../../model/errors.ts';
import { formatSize } from '../../model/geometry.ts';
import { checkSize, MAX_CHANNELS } from '../../model/limits.ts';
import { withFacts } from '../../model/meaning.ts';
import { type Note, note } from '../../model/notes.ts';
import { bytesPerWord, storedPlane, wordField } from '../../model/raw/fields.ts';
import { plainChannels } from '../../model/raw/pixel-formats.ts';
import { inFours } from '../../model/raw/regions.ts';
import { unsupported } from '../faults.ts';
import { meaningFor } from '../metadata.ts';
import { bytesToUnpack, unpackedPlane, unpackPlanes } from '../packing.ts';
import type { Layer, Picture } from '../reader.ts';
import { type Axes, axesNamed, guessAxes, MOST_LAST_CHANNELS } from './axes.ts';
import type { Tensor } from './tensor.ts';

/** Smaller channels go four to a plane, since a kernel's call would cost more than their copy. */
const LEAST_LONE_SAMPLES = 2 ** 12;

/** `name` is empty for the one array of a file. */
export interface NamedTensor extends Tensor {
  name: string;
}

export const shapeInWords = ({ shape }: Pick<Tensor, 'shape'>): string => `(${shape.join(', ')})`;

export function unfitAxes(path: string, axes: string, shapes: string): UserError {
  const text = `The axes ${axes} do not fit ${path}, which has ${shapes}. Each axis takes a letter, and two must be h and w.`;
  return new UserError('invalid', text, { setting: 'axes' });
}

/** A few channels in the last axis are what everyone expects. */
function axesNotes(path: string, tensor: NamedTensor, letters: string, { c, h, w }: Axes): Note[] {
  const isFirst = letters.endsWith('chw');
  if (!isFirst && c.count <= (letters.length > 3 ? MOST_COLOURS : MOST_LAST_CHANNELS)) return [];
  const subject = tensor.name ? `The array ${tensor.name} of ${path}` : path;
  const result = `${counted(c.count, 'channel')} of ${formatSize({ width: w.count, height: h.count })}`;
  const text = `${subject} has the shape ${shapeInWords(tensor)}, which is read with its channels ${isFirst ? 'first' : 'last'} (${letters}): ${result}.`;
  const other = letters.slice(0, -3) + (isFirst ? 'hwc' : 'chw');
  const others = letters.length === 3 && tensor.shape.at(-3) !== 1 ? [other, 'nhw'] : [other];
  return [
    note(
      'assumed',
      text,
      { path },
      others.map((axes) => ({ kind: 'read', path, settings: { axes } })),
    ),
  ];
}

function pictureOf(tensor: Tensor, { n, c, h, w }: Axes, names: string[], frame: number): Omit<Picture, 'meaning'> {
  const { word, storage } = tensor;
  const size = { width: w.count, height: h.count };
  const bytes = [h, w, c].reduce((sum, { count, stride }) => sum + (count - 1) * stride, bytesPerWord(word));
  const field = (name: string, byte: number) => wordField(name, word, w.stride, byte, tensor.bigEndian);
  // Many large channels that each lie in one piece are used where they lie.
  const layout =
    c.count > MOST_COLOURS && w.stride === bytesPerWord(word) && w.count * h.count >= LEAST_LONE_SAMPLES
      ? names.map((name, index) => storedPlane(size, [field(name, 0)], h.stride, index * c.stride))
      : inFours(names.map((name, index) => field(name, index * c.stride))).map((four) =>
          storedPlane(size, four, h.stride),
        );
  return {
    ...size,
    planes: layout.map(unpackedPlane),
    workingBytes: bytesToUnpack(layout, bytes) + storage.workingBytes,
    async decode(compute) {
      const { memory, offset } = await storage.load(compute, frame * n.stride, bytes);
      return unpackPlanes(
        compute,
        memory,
        layout.map((plane) => ({ ...plane, offset: plane.offset + offset })),
      );
    },
  };
}

/** `given` axes are used if they fit. */
export async function tensorLayer(path: string, tensor: NamedTensor, given: string | undefined): Promise<Layer> {
  const { name, dtype, shape, word } = tensor;
  if (shape.includes(0)) throw unsupported('its array is empty');
  const isGiven = given !== undefined && axesNamed(tensor, given) !== undefined;
  const letters = isGiven ? given : await guessAxes(tensor);
  const axes = axesNamed(tensor, letters) as Axes;
  const { n, c, h, w } = axes;
  checkSize(name ? 'it' : path, w.count, h.count);
  if (c.count > MAX_CHANNELS) throw unsupported(`it has ${c.count} channels, past the limit of ${MAX_CHANNELS}`);

  const channels = plainChannels(c.count, word);
  const plain = meaningFor(channels, { depth: dtype === 'b1' ? 1 : undefined });
  // An array does not say what it holds.
  const meaning = withFacts(plain, 'guess', { kind: plain.kind });
  const notes = isGiven ? [] : axesNotes(path, tensor, letters, axes);
  const tags = { dtype, shape: shapeInWords(tensor), ...(tensor.fortran && { order: 'Fortran' }) };
  const facts = { dtype, shape, ...(letters.length > 1 && { axes: letters }), tags };
  const picture = (frame: number): Picture => ({ ...pictureOf(tensor, axes, channels, frame), meaning, notes, facts });
  return { name, width: w.count, height: h.count, channels, frames: n.count, picture };
}
