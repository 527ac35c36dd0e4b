// Samples that no frame gives, such as those of a frame cut short, must not differ unseen.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { counted } from '../model/checks/verdict.ts';
import type { FileInfo } from '../model/image.ts';

async function digestOf(path: string, start: number, end = Infinity): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { start, end: end - 1 })) hash.update(chunk);
  return hash.digest('hex');
}

const digestOfUnread = async ({ path, unreadBytes = 0 }: FileInfo): Promise<string> =>
  digestOf(path, (await stat(path)).size - unreadBytes);

const digestOfMasked = ({ path = '', maskedFrame: at }: Partial<FileInfo> = {}): Promise<string> | undefined =>
  at && digestOf(path, at.position, at.position + at.bytes);

/** Bits that the samples leave out pass only where both frames have the very same bytes. */
export async function maskedReasons(actual: FileInfo | undefined, reference: FileInfo | undefined): Promise<string[]> {
  if ((await digestOfMasked(actual)) === (await digestOfMasked(reference))) return [];
  const { path } = (actual?.maskedFrame ? actual : reference) as FileInfo;
  return [
    `${path} has padding bits that are not zero, and the stored words differ; to compare them with a tolerance, read both at 16 bits, as p016le does.`,
  ];
}

/** There is a reason unless both files have the very same unread bytes. */
export async function unreadReasons(actual: FileInfo | undefined, reference: FileInfo | undefined): Promise<string[]> {
  const equallyMany = actual && reference && actual.unreadBytes === reference.unreadBytes;
  if (equallyMany && (await digestOfUnread(actual)) === (await digestOfUnread(reference))) return [];
  const { path, format, unreadBytes = 0 } = (actual?.unreadBytes ? actual : reference) as FileInfo;
  return format === 'png'
    ? [`${path} is animated, so only a file of the same bytes can match it.`]
    : [`${path} has ${counted(unreadBytes, 'byte')} after its last whole frame, which the other file does not match.`];
}
