import type { Opened } from '../../app/model/messages.ts';
import { sourceId } from '../../app/model/source.ts';
import type { Document, Tab } from '../../app/model/workspace.ts';
import { showTab, useDocument, withoutUndo } from '../state/document.ts';
import { addFiles, removeFile } from '../state/files.ts';
import { fitAll } from '../state/viewing.ts';
import { isSample } from './samples.ts';

/** One file joins the work under way: it goes through the steps on show, or against the reference. */
function workspaceFor(count: number, { tab, reference }: Document, isUnderWay: boolean): Tab {
  if (count === 2) return 'compare';
  return !isUnderWay || (tab === 'compare' && reference === undefined) ? 'view' : tab;
}

/** Lists what the user has opened, and shows the first of it. */
export function openFiles({ sources, assumed }: Opened, atLaunch: boolean): void {
  if (sources.length === 0) return;
  const { files, tab } = useDocument.getState();
  const samples = files.filter(({ source }) => isSample(source));
  // The samples start in Planes without the user's choosing it.
  const isUnderWay = !atLaunch && (files.length > samples.length || tab !== 'planes');
  addFiles(sources, assumed);
  // The samples have served their turn, and one of them must not stay on as the reference.
  const unwanted = samples.filter(({ source }) => !sources.some((opened) => sourceId(opened) === sourceId(source)));
  withoutUndo(() => {
    for (const { id } of unwanted) removeFile(id);
  });
  showTab(workspaceFor(sources.length, useDocument.getState(), isUnderWay));
  fitAll();
}
