import { type Pair, subsampledRect, wholeOf } from '../../model/geometry.ts';
import { meaningOf } from '../../model/meaning.ts';
import { interleaved, storedPlane } from '../../model/raw/fields.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { arrange, combinePlanes } from '../../runtime/planes.ts';
import { codecs, owned } from '../codecs.ts';
import { printable } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { colourOf, unpackPlanes } from '../packing.ts';

const FIRST = ['r', 'g', 'b', 'y', 'a'];
const rank = ({ channels: [name = ''] }: Plane): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);

/** R, G, B, Y and A take our names, unless the file has those too. */
function channelName(stored: string, all: string[]): string {
  const lower = stored.toLowerCase();
  return FIRST.includes(lower) && !all.includes(lower) ? lower : stored;
}

/** 32-bit integers need f64, and an image has one sample type. */
async function widened(compute: Compute, plane: Plane): Promise<Plane> {
  if (plane.type === 'f64') return plane;
  const target = compute.plane({ ...plane, type: 'f64' });
  await combinePlanes(compute, [plane], target);
  return target;
}

/** The parts of a multi-part file are its frames. */
export async function read(compute: Compute, file: InputFile, frame: number): Promise<Loaded> {
  const { parts, facts } = await owned(compute, codecs.decodeExr({ descriptor: file.descriptor, frame }));
  file.checkFrame(frame, facts.parts);
  const { width, height, dataWindow, displayWindow, compression, chromaticities } = facts;
  const storedNames = parts.map(({ name }) => name);
  const mixed = parts.some(({ word }) => word === 'u32');
  const planes: Plane[] = [];
  for (const { name, word, across, down, memory, pitch } of parts) {
    const subsampling: Pair = [across, down];
    const fields = interleaved([channelName(name, storedNames)], word === 'u32' ? word : 'f32');
    const stored = { ...storedPlane(subsampledRect(wholeOf(facts), subsampling), fields, pitch), subsampling };
    const [plane] = (await unpackPlanes(compute, memory, [stored])).planes as [Plane];
    planes.push(mixed ? await widened(compute, plane) : plane);
  }
  planes.sort((a, b) => rank(a) - rank(b));
  const names = planes.flatMap(({ channels }) => channels);
  const subsampled = parts.some(({ across, down }) => across * down > 1);
  const meaning = subsampled ? meaningOf('data', 'file') : colourOf(names);
  const image = { width, height, planes, meaning, notes: [] };
  return {
    ...(meaning.model === 'data' ? image : await arrange(compute, image, [names])),
    frames: facts.parts,
    colourTags: chromaticities ? { chromaticities } : {},
    tags: {
      compression,
      channels: printable(parts.map(({ name, word }) => `${name}:${word}`).join(' '), 1000),
      'data window': dataWindow,
      'display window': displayWindow,
    },
  };
}
