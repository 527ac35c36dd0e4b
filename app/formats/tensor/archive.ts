// A file of many named arrays, each of which is a layer.
import { messageOf, UserError } from '../../model/errors.ts';
import { someNames } from '../../model/layers.ts';
import { note } from '../../model/notes.ts';
import { isFault } from '../../runtime/faults.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile, Spans } from '../input.ts';
import { layered, withDistinctNames } from '../layers.ts';
import type { Contents, Layer, Reading } from '../reader.ts';
import { axesNamed } from './axes.ts';
import { shapeInWords, tensorLayer, unfitAxes } from './layer.ts';
import type { Tensor } from './tensor.ts';

export interface Member {
  name: string;
  spans: Spans;
  /** Throws as unsupported if it is no array of numbers. */
  open(): Promise<Tensor>;
}

/** An array that is no image does not keep the others from opening. It stays unread, so it still counts in a verdict. */
export async function archiveOf(
  file: InputFile,
  members: readonly Member[],
  reading: Reading | undefined,
  end: number,
): Promise<Contents> {
  const { path } = file;
  const axes = reading?.axes?.toLowerCase();
  if (new Set(members.map(({ name }) => name)).size < members.length) throw damaged('two of its arrays have one name');
  const read: { layer: Layer; tensor: Tensor }[] = [];
  const refused: (Member & { cause: string })[] = [];
  for (const member of withDistinctNames(
    members.map((each) => ({ ...each, name: printable(each.name, 1000) || '?' })),
  )) {
    try {
      const tensor = { ...(await member.open()), name: member.name };
      read.push({ tensor, layer: await tensorLayer(path, tensor, axes) });
    } catch (error) {
      if (!isFault(error, 'unsupported') && !(error instanceof UserError && error.code === 'too-large')) throw error;
      refused.push({ ...member, cause: messageOf(error).replace(/\.$/, '') });
    }
  }
  const [first] = refused;
  if (read.length === 0) throw unsupported(first ? `of ${first.name}, ${first.cause}` : 'it holds no array');
  if (axes && !read.some(({ tensor }) => axesNamed(tensor, axes)))
    throw unfitAxes(
      path,
      axes,
      `the shapes ${someNames([...new Set(read.map(({ tensor }) => shapeInWords(tensor)))])}`,
    );

  const main = read.find(({ layer }) => layer.height > 1 && layer.width > 1) ?? read[0];
  const layers = [main, ...read.filter((each) => each !== main)].map((each) => each?.layer as Layer);
  const names = someNames(refused.map(({ name }) => name));
  const text = `${path} also holds ${names}, which cannot be read as an image; of ${first?.name}, ${first?.cause}.`;
  const unread = refused.map(({ name, spans }) => ({
    what: `in the array ${name}`,
    spans,
    note: note('unread', text, { path }),
  }));
  return { ...layered(layers, end), unread };
}
