import type { Opened } from '../../app/model/messages.ts';
import { sourceId } from '../../app/model/source.ts';
import { useDocument, withoutUndo } from '../state/document.ts';
import { addFiles, removeFile } from '../state/files.ts';
import { fitAll } from '../state/viewing.ts';
import { isSample } from './samples.ts';

/** Lists what the user has opened, and shows the first of it. */
export function openFiles({ sources, assumed }: Opened): void {
  if (sources.length === 0) return;
  const samples = useDocument.getState().files.filter(({ source }) => isSample(source));
  addFiles(sources, assumed);
  // The samples have served their turn, and one of them must not stay on as the reference.
  const unwanted = samples.filter(({ source }) => !sources.some((opened) => sourceId(opened) === sourceId(source)));
  withoutUndo(() => {
    for (const { id } of unwanted) removeFile(id);
  });
  fitAll();
}
