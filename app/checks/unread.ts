// Samples that no frame gives, such as those of a frame cut short, must not differ unseen.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { counted } from '../model/checks/verdict.ts';
import type { FileInfo } from '../model/image.ts';

async function digestOfUnread({ path, unreadBytes = 0 }: FileInfo): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { start: (await stat(path)).size - unreadBytes }))
    hash.update(chunk);
  return hash.digest('hex');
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
