import { usualChannels } from '../../runtime/arrays.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs, owned, type Rows } from '../codecs.ts';
import type { InputFile, Loaded } from '../input.ts';
import { embeddedTags } from '../metadata.ts';
import { colourOf } from '../packing.ts';

export async function read(compute: Compute, { descriptor }: InputFile): Promise<Loaded> {
  const { parts, facts } = await owned(compute, codecs.decodeWebp({ descriptor, frame: 0 }));
  const { width, height } = facts;
  const channels = usualChannels(facts.channels);
  return {
    width,
    height,
    planes: [{ width, height, channels, type: 'u8', subsampling: [1, 1], offset: 0, ...(parts[0] as Rows) }],
    meaning: colourOf(channels),
    ...embeddedTags(facts),
    tags: { compression: facts.lossless ? 'lossless' : 'lossy' },
  };
}
