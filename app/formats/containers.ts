// The formats with a header. Adding one takes a line here, and a file in read/ or write/.
import { extname } from 'node:path';
import type { Loader } from './input.ts';
import type { Writer } from './output.ts';
import * as png from './read/png.ts';

export interface Container {
  id: string;
  label: string;
  extensions: readonly string[];
  /** Matches the start of a file, read as Latin-1. */
  signature: { test(head: string): boolean };
  reader(): Promise<{ read: Loader }>;
  writer?(): Promise<{ writer: Writer }>;
  holdsYcbcr?: boolean;
}

const startsWith = (...starts: string[]): Container['signature'] => ({
  test: (head) => starts.some((start) => head.startsWith(start)),
});

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
export const NPY_SIGNATURE = '\x93NUMPY';

export const CONTAINERS: readonly Container[] = [
  {
    id: 'png',
    label: 'PNG',
    extensions: ['png', 'apng'],
    signature: startsWith(PNG_SIGNATURE),
    reader: async () => png,
    writer: () => import('./write/png.ts'),
  },
  {
    id: 'jpeg',
    label: 'JPEG',
    extensions: ['jpg', 'jpeg', 'jpe', 'jfif'],
    signature: /^\xff\xd8\xff[\xc0-\xff]/,
    reader: () => import('./read/jpeg.ts'),
  },
  {
    id: 'npy',
    label: '.npy',
    extensions: ['npy'],
    signature: startsWith(NPY_SIGNATURE),
    reader: () => import('./read/npy.ts'),
    writer: () => import('./write/npy.ts'),
  },
];

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

export const containerNamed = (path: string): Container | undefined =>
  CONTAINERS.find(({ extensions }) => extensions.includes(extensionOf(path)));

export function containerOf(head: Buffer): Container | undefined {
  const text = head.toString('latin1');
  return CONTAINERS.find(({ signature }) => signature.test(text));
}
