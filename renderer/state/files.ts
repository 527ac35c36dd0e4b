// The list of open files, and which of them are the current one and the reference.

import type { Source } from '../../app/model/source.ts';
import type { Document, OpenFile } from '../../app/model/workspace.ts';
import { edit, useDocument } from './document.ts';

export const newId = (): string => crypto.randomUUID().slice(0, 8);
export const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;
export const fileOf = (document: Document, id: string | undefined): OpenFile | undefined =>
  document.files.find((file) => file.id === id);

export const currentFileOf = (document: Document): OpenFile | undefined => fileOf(document, document.current);
export const currentFile = (): OpenFile | undefined => currentFileOf(useDocument.getState());

/** Lists a source in a draft, unless its path is there already, and gives its id. */
export function listFile(document: Document, source: Source): string {
  const listed = document.files.find((file) => file.source.path === source.path);
  const file = listed ?? { id: newId(), source };
  if (listed) Object.assign(listed.source, source);
  else document.files.push(file);
  return file.id;
}

/** Shows the first. Of exactly two, the second becomes the reference. */
export function addFiles(sources: Source[]): void {
  edit((document) => {
    const [first, second] = sources.map((source) => listFile(document, source));
    document.current = first ?? document.current;
    if (sources.length === 2) document.reference = second;
  });
}

export const setCurrent = (id: string): void => edit((document) => (document.current = id));
export const setReference = (id: string | undefined): void => edit((document) => (document.reference = id));

export function changeSource(id: string, change: Partial<Source>): void {
  edit((document) => Object.assign(fileOf(document, id)?.source ?? {}, change));
}

export function removeFile(id: string): void {
  edit((document) => {
    const index = document.files.findIndex((file) => file.id === id);
    document.files = document.files.filter((file) => file.id !== id);
    if (document.current === id) document.current = (document.files[index] ?? document.files.at(-1))?.id;
    if (document.reference === id) document.reference = undefined;
    if (document.scope.mask === id) document.scope.mask = undefined;
  });
}
