// Finding commands by what the user types.

export interface Searchable {
  label: string;
  keywords?: string[] | undefined;
}

export interface Found<Item> {
  item: Item;
  /** The keyword that it was found by, where its label does not show why. */
  through?: string | undefined;
}

/** Marks inside a word are dropped, so that `bt709` finds BT.709 and `ycbcr` finds Y'CbCr. */
const plain = (text: string): string => text.toLowerCase().replace(/(?<=\w)[.':](?=\w)/g, '');
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const has = (text: string, start: string): boolean =>
  [...wordsOf(plain(text)), ...wordsOf(text.toLowerCase())].some((word) => word.startsWith(start));

/** Those in which every typed word starts a word. Labels that start so come first, and matches in keywords last. */
export function search<Item extends Searchable>(items: Item[], typed: string): Found<Item>[] {
  const words = wordsOf(plain(typed));
  const ranked = items.flatMap((item) => {
    const elsewhere = words.filter((word) => !has(item.label, word));
    const keywords = elsewhere.map((word) => item.keywords?.find((keyword) => has(keyword, word)));
    if (keywords.includes(undefined)) return [];
    const [label, wanted] = [plain(item.label), plain(typed.trim())];
    const rank = label === wanted ? 0 : label.startsWith(wanted) ? 1 : 2 + elsewhere.length;
    return { item, through: keywords[0], rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank);
}
