// The items of an AVIF or HEIF file: where the data of each lie, its properties, and which others it refers to.
import { damaged, unsupported } from '../faults.ts';
import type { BoxReader } from './boxes.ts';

export interface Item {
  id: number;
  type: string;
  /** In the file. */
  spans: number[];
  /** In the order in which they apply. */
  properties: BoxReader[];
  /** By kind, such as `dimg` for the tiles of a grid, or `auxl` from an alpha plane to its picture. */
  references: Map<string, Item[]>;
}

export const propertyOf = ({ properties }: Item, type: string): BoxReader | undefined =>
  properties.find((each) => each.type === type)?.afresh();

type Find = (id: number) => Item;
const idBytes = (isLong: boolean): number => (isLong ? 4 : 2);

function listedItems(list: BoxReader): Map<number, Item> {
  list.bytes(idBytes(list.versioned().version > 0));
  const items = list.children().map((entry): Item => {
    const id = entry.number(idBytes(entry.versioned().version > 2));
    const protection = entry.number(2);
    return { id, type: protection ? 'encrypted' : entry.text(4), spans: [], properties: [], references: new Map() };
  });
  return new Map(items.map((item) => [item.id, item]));
}

function locate(box: BoxReader, find: Find, inline: BoxReader | undefined, fileSize: number): void {
  const { version } = box.versioned();
  const sizes = box.number(2);
  const [offsetBytes = 0, lengthBytes = 0, baseBytes = 0, indexBytes = 0] = [12, 8, 4, 0].map(
    (shift) => (sizes >> shift) & 15,
  );
  box.list(box.number(idBytes(version > 1)), () => {
    const item = find(box.number(idBytes(version > 1)));
    const method = version > 0 ? box.number(2) & 15 : 0;
    if (box.number(2) !== 0 || method > 1) throw unsupported('some of its data lie in another file or item');
    const [origin, limit] = method ? [inline?.position ?? 0, inline?.content.length ?? 0] : [0, fileSize];
    const base = box.number(baseBytes);
    box.list(box.number(2), () => {
      box.bytes(version > 0 ? indexBytes : 0);
      const start = base + box.number(offsetBytes);
      const end = start + (box.number(lengthBytes) || limit - start);
      if (end > limit || end < start) throw damaged('it ends before the data of its items');
      item.spans.push(origin + start, origin + end);
    });
  });
}

function associate(boxes: BoxReader[], find: Find): void {
  const properties = boxes.find(({ type }) => type === 'ipco')?.children() ?? [];
  for (const box of boxes.filter(({ type }) => type === 'ipma')) {
    const { version, flags } = box.versioned();
    box.list(box.number(4), () => {
      const item = find(box.number(idBytes(version > 0)));
      // The highest bit says whether it is essential, and 0 stands for no property.
      const numbers = box.list(box.number(1), () => (flags & 1 ? box.number(2) & 0x7fff : box.number(1) & 0x7f));
      item.properties.push(...numbers.flatMap((number) => properties[number - 1] ?? []));
    });
  }
}

function link(box: BoxReader, find: Find): void {
  const bytes = idBytes(box.versioned().version > 0);
  for (const each of box.children()) {
    const { references } = find(each.number(bytes));
    const targets = each.list(each.number(2), () => find(each.number(bytes)));
    references.set(each.type, [...(references.get(each.type) ?? []), ...targets]);
  }
}

export function itemsIn(meta: BoxReader, fileSize: number): { primary: Item; items: Item[] } {
  meta.versioned();
  const boxes = new Map(meta.children().map((box) => [box.type, box]));
  const needed = (type: string): BoxReader => {
    const box = boxes.get(type);
    if (!box) throw damaged(`it has no ${type} box`);
    return box;
  };
  const items = listedItems(needed('iinf'));
  const find: Find = (id) => {
    const item = items.get(id);
    if (!item) throw damaged(`it refers to an item ${id} that it does not have`);
    return item;
  };
  locate(needed('iloc'), find, boxes.get('idat'), fileSize);
  associate(needed('iprp').children(), find);
  if (boxes.has('iref')) link(needed('iref'), find);
  const choice = needed('pitm');
  return { primary: find(choice.number(idBytes(choice.versioned().version > 0))), items: [...items.values()] };
}
