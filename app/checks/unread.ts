// Picture data that no frame gives, such as mip levels or a frame cut short, must not differ unseen.
import { counted, type Mismatch } from '../model/checks/verdict.ts';
import type { FileInfo } from '../model/image.ts';
import type { Sources } from '../sources/index.ts';

type MaybeFile = FileInfo | undefined;

/** Bits that the samples leave out pass only where both frames have the very same bytes. */
async function maskedReasons(sources: Sources, actual: MaybeFile, reference: MaybeFile): Promise<Mismatch[]> {
  if ((await sources.digestOfMasked(actual)) === (await sources.digestOfMasked(reference))) return [];
  const { path } = (actual?.maskedFrame ? actual : reference) as FileInfo;
  const text = `${path} has padding bits that are not zero, and the stored words differ; to compare them with a tolerance, read both at 16 bits, as p016le does.`;
  return [{ subject: 'padding', text }];
}

/** There is a reason for each kind of unread data, unless both files have the very same bytes of it. */
export async function unreadReasons(sources: Sources, actual: MaybeFile, reference: MaybeFile): Promise<Mismatch[]> {
  const digestsOf = async (file: MaybeFile) =>
    file?.unreadBytes
      ? (await sources.digestsOfUnread(file)).map((each) => ({ ...each, path: (file.member ?? file).path }))
      : [];
  const all = (await Promise.all([digestsOf(actual), digestsOf(reference)])).flat();
  return [...new Set(all.map(({ what }) => what))].flatMap((kind) => {
    const [first, second] = all.filter(({ what }) => what === kind);
    if (!first || first.digest === second?.digest) return [];
    const found = `${first.path} has ${counted(first.bytes, 'byte')} ${kind}, which are not read`;
    const text = `${found}, and which the other file does not ${second ? 'match' : 'have'}.`;
    return [{ subject: 'unread data', text }];
  });
}

/** What the samples of two frames leave out. Each of a sequence's numbered files has unread data of its own. */
export async function hiddenReasons(sources: Sources, actual: MaybeFile, reference: MaybeFile): Promise<Mismatch[]> {
  const members = [actual, reference].map((file) => (file?.member ? file : undefined));
  return [
    ...(await maskedReasons(sources, actual, reference)),
    ...(await unreadReasons(sources, members[0], members[1])),
  ];
}
