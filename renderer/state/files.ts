// The list of open files, and which of them are the current one and the reference.

import type { Opened } from '../../app/model/messages.ts';
import { numberIn, numberingOf } from '../../app/model/numbered.ts';
import type { Source } from '../../app/model/source.ts';
import { filesOfSource, sourceId, sourceKey } from '../../app/model/source.ts';
import type { OptionsOf } from '../../app/model/steps.ts';
import type { Document, OpenFile } from '../../app/model/workspace.ts';
import { edit, useDocument } from './document.ts';

export const newId = (): string => crypto.randomUUID().slice(0, 8);
export const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;
export const fileOf = (document: Document, id: string | undefined): OpenFile | undefined =>
  document.files.find((file) => file.id === id);

export const currentFileOf = (document: Document): OpenFile | undefined => fileOf(document, document.current);
export const currentFile = (): OpenFile | undefined => currentFileOf(useDocument.getState());

/** The listed files that read this file on disk. */
export const filesAt = ({ files }: Document, path: string): OpenFile[] =>
  files.filter(({ source }) => filesOfSource(source).includes(path));

function newFile(document: Document, source: Source): OpenFile {
  document.files.push({ id: newId(), source: { ...source } });
  return document.files.at(-1) as OpenFile;
}

/** Lists a source in a draft, unless it is there already and read in the same way. One that names a frame is listed apart. */
export function listFile(document: Document, source: Source): string {
  const isSame = (other: Source): boolean => sourceKey(other) === sourceKey(source) && other.frame === source.frame;
  return (document.files.find((file) => isSame(file.source) && !file.assume) ?? newFile(document, source)).id;
}

/** Shows the first. Of exactly two, the second becomes the reference. Each starts at its frame, and can leave it. */
export function addFiles(sources: Source[], assumed: Opened['assumed'] = {}): void {
  edit((document) => {
    const movable = document.files.filter(({ source }) => source.frame === undefined);
    const unclaimed = new Map(movable.map((file) => [sourceId(file.source), file]));
    const [first, second] = sources.map(({ frame, ...source }) => {
      const file = unclaimed.get(sourceId(source)) ?? newFile(document, source);
      unclaimed.delete(sourceId(source));
      Object.assign(file.source, source);
      file.assume ??= assumed[sourceId(source)];
      if (frame !== undefined) document.frames[file.id] = frame;
      return file.id;
    });
    document.current = first ?? document.current;
    if (sources.length === 2) document.reference = second;
  });
}

export const setCurrent = (id: string): void => edit((document) => (document.current = id));
export const setReference = (id: string | undefined): void => edit((document) => (document.reference = id));

/** Read in another way, a file has other frames, so it starts at the first unless one is named. */
export function changeReading(id: string, { frame, ...settings }: Omit<Source, 'path'>): void {
  edit((document) => {
    Object.assign(fileOf(document, id)?.source ?? {}, settings, { frame: undefined });
    if (frame === undefined) delete document.frames[id];
    else document.frames[id] = frame;
  });
}

export function assumeOfFile(id: string, settings: OptionsOf<'assume'>): void {
  edit((document) => {
    const file = fileOf(document, id);
    const { op: _, ...said } = { ...file?.assume, ...settings };
    if (file)
      file.assume = Object.values(said).some((value) => value !== undefined) ? { op: 'assume', ...said } : undefined;
  });
}

function unlist(document: Document, ids: ReadonlySet<string | undefined>): void {
  const index = document.files.findIndex(({ id }) => id === document.current);
  document.files = document.files.filter(({ id }) => !ids.has(id));
  if (ids.has(document.current)) document.current = (document.files[index] ?? document.files.at(-1))?.id;
  if (ids.has(document.reference)) document.reference = undefined;
  for (const scope of [document.scope, document.review?.shown?.scope])
    if (scope && ids.has(scope.mask)) scope.mask = undefined;
}

export const removeFile = (id: string): void => edit((document) => unlist(document, new Set([id])));

/** Lists numbered files as one sequence, in place of each of them. */
export function openAsSequence(path: string): void {
  const numbering = numberingOf(path);
  const isMember = (file: string): boolean => numbering !== undefined && numberIn(numbering, file) !== undefined;
  edit((document) => {
    const members = document.files.filter(({ source }) => filesOfSource(source).some(isMember));
    const raw = members[0]?.source.raw;
    unlist(document, new Set(members.map(({ id }) => id)));
    document.current = listFile(document, { path, ...(raw && { raw }) });
  });
}
