import { sampleTypeOf } from '../../model/image.ts';
import { isMeasure } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import { bytesPerWord, interleaved, sampleTypeFor, storedPlane, type Word } from '../../model/raw/fields.ts';
import { inFours } from '../../model/raw/regions.ts';
import type { Image } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { NPY_SIGNATURE } from '../containers.ts';
import { contentOf, type Prepared, type Target } from '../output.ts';
import { type Packed, packPlanes } from '../packing.ts';
import { wordOf } from '../read/npy.ts';
import { CAPACITIES } from './capacities.ts';
import { fitTo } from './fit.ts';

const NPY = CAPACITIES.npy;
const ALIGNMENT = 64;
const PREAMBLE_BYTES = 10;

function headerOf(word: Word, isBool: boolean, shape: number[]): Buffer {
  const size = bytesPerWord(word);
  const descr = `${size === 1 ? '|' : '<'}${isBool ? 'b' : word[0]}${size}`;
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const length = Math.ceil((PREAMBLE_BYTES + text.length + 1) / ALIGNMENT) * ALIGNMENT - PREAMBLE_BYTES;
  const header = Buffer.from(`${NPY_SIGNATURE}\x01\0\0\0${text.padEnd(length - 1)}\n`, 'latin1');
  header.writeUInt16LE(length, 8);
  return header;
}

function packAs(compute: Compute, image: Image, channels: readonly string[], word: Word): Promise<Packed> {
  const pitch = image.width * channels.length * bytesPerWord(word);
  const layout = inFours(interleaved(channels, word)).map((fields) => storedPlane(image, fields, pitch));
  return packPlanes(compute, image, layout, pitch * image.height);
}

/** The word of the array that the image came from, if reading widened it to the image's sample type. */
function originalWord(image: Image): Word | undefined {
  const word = isMeasure(image.meaning) ? undefined : wordOf(image.file?.dtype ?? '');
  return word && sampleTypeFor({ word, bits: 0, depth: 0 }) === sampleTypeOf(image) ? word : undefined;
}

export async function prepare(compute: Compute, given: Image, target: Target): Promise<Prepared> {
  const { image, channels } = await fitTo(compute, given, NPY, target);
  let word = originalWord(image) ?? sampleTypeOf(image);
  let packed = await packAs(compute, image, channels, word);
  if (packed.inexact) {
    word = sampleTypeOf(image);
    packed = await packAs(compute, image, channels, word);
  }
  const isBool = word === 'u8' && image.meaning.depth === 1 && image.file?.dtype === 'b1';
  const shape = [image.height, image.width, ...(channels.length > 1 ? [channels.length] : [])];
  const axes = given.file?.axes;
  const isReordered = channels.length > 1 && axes !== undefined && !axes.replace('n', '').startsWith('hw');
  const text = `The axes ${axes} were written as hwc, so the shape is (${shape.join(', ')}).`;
  const notes = isReordered ? [...image.notes, note('converted', text)] : image.notes;
  return { content: contentOf(headerOf(word, isBool, shape), packed), image: { ...image, notes }, keeping: NPY };
}
