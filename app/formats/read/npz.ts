// NumPy's archive: a ZIP file of .npy files.

import { addon, type Memory } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { release, retain } from '../../runtime/ownership.ts';
import { codecs } from '../codecs.ts';
import { CUT_SHORT, damaged, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import type { Contents, Reading } from '../reader.ts';
import { archiveOf, type Member } from '../tensor/archive.ts';
import { TORCH_FILE } from '../tensor/pickles.ts';
import { type Storage, storageAt, type Tensor } from '../tensor/tensor.ts';
import { firstInflated, type Item, listZip } from '../zip.ts';
import { readHeader } from './npy.ts';

const [STORED, DEFLATED] = [0, 8];
const MOST_DEFLATE_RATIO = 1032;

/** A deflated batch can only be inflated whole, so the last one is kept for its other frames. */
class Entries {
  private kept: { item: Item; memory: Memory } | undefined;

  constructor(private readonly file: InputFile) {}

  async read(compute: Compute, item: Item, keep: boolean): Promise<Memory> {
    if (this.kept?.item === item) return compute.own(this.kept.memory);
    const { uncompressedSize: bytes, compressionMethod, crc32: crc } = item.entry;
    const memory = compute.own(addon.allocate(bytes));
    const job = {
      ...this.file.part(item.start, item.end),
      deflated: compressionMethod === DEFLATED,
      crc,
      memory,
      bytes,
    };
    await compute.call(() => codecs.readZipEntry(job));
    if (keep) {
      this.close();
      retain(memory);
      this.kept = { item, memory };
    }
    return memory;
  }

  close(): void {
    if (this.kept) release(this.kept.memory);
    this.kept = undefined;
  }
}

async function tensorIn(file: InputFile, entries: Entries, item: Item): Promise<Tensor> {
  const { compressionMethod: method, compressedSize, uncompressedSize } = item.entry;
  if (!item.name.endsWith('.npy')) throw unsupported('it is no .npy file');
  if (item.entry.isEncrypted()) throw unsupported('it is encrypted');
  if (method !== STORED && method !== DEFLATED) throw unsupported('it is compressed otherwise than by deflate');
  const firstBytes = (count: number): Promise<Buffer> =>
    method === STORED ? file.bytes(item.start, Math.min(count, compressedSize)) : firstInflated(file, item, count);
  const { start, end, ...header } = await readHeader(firstBytes);
  if (end > uncompressedSize || uncompressedSize > MOST_DEFLATE_RATIO * compressedSize) throw damaged(CUT_SHORT);
  if (end < uncompressedSize) throw unsupported('it has bytes left over after its numbers');

  const plain = storageAt(file, item.start + start);
  const storage: Storage = {
    async peek(position, bytes) {
      if (method === STORED) return plain.peek(position, bytes);
      return position === 0 ? (await firstBytes(start + bytes)).subarray(start) : Buffer.alloc(0);
    },
    async load(compute, position, bytes) {
      const isWhole = bytes === end - start;
      // The checksum is of the whole array, so one frame of a stored batch goes without.
      if (method === STORED && !isWhole) return plain.load(compute, position, bytes);
      return { memory: await entries.read(compute, item, !isWhole), offset: start + position };
    },
    workingBytes: method === STORED ? 0 : compressedSize + (header.shape.length > 3 ? uncompressedSize : 0),
  };
  return { ...header, storage };
}

export async function open(file: InputFile, reading?: Reading): Promise<Contents> {
  const { items, end } = await listZip(file);
  if (items.some(({ name }) => /(^|\/)data\.pkl$/.test(name))) throw unsupported(`it is ${TORCH_FILE}`);
  if (!items.some(({ name }) => name.endsWith('.npy')))
    throw unsupported('it is a ZIP archive that holds no .npy array');
  const entries = new Entries(file);
  const members = items.map(
    (item): Member => ({
      name: item.name.replace(/\.npy$/, ''),
      spans: [item.start, item.end],
      open: () => tensorIn(file, entries, item),
    }),
  );
  return { ...(await archiveOf(file, members, reading, end)), close: () => entries.close() };
}
