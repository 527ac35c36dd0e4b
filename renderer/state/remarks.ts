// What each pane has to say beside its picture. It is gathered here, so that each thing is said once.

import { create } from 'zustand';
import type { StaleFile } from '../../app/model/image.ts';
import type { Document, Pane } from '../../app/model/workspace.ts';
import { arrangementOf } from './document.ts';
import type { Stage } from './stages.ts';

export interface Remarks {
  /** Its own image, and then its overlay's. They hold the notes and the stale files. */
  stages: Stage[];
  /** The text of the error that stands in place of its picture. */
  error?: string | undefined;
}
export type RemarksByPane = Partial<Record<string, Remarks>>;

export const useRemarks = create<RemarksByPane>()(() => ({}));

/** The pane that tells of an error, which others may have too. */
export const firstPaneWith = (document: Document, remarks: RemarksByPane, error: string): Pane | undefined =>
  arrangementOf(document).panes.find(({ id }) => remarks[id]?.error === error);

/** The files whose last good picture is showing, each once. */
export function staleFilesOf(remarks: RemarksByPane): StaleFile[] {
  const files = Object.values(remarks).flatMap((each) => each?.stages.flatMap(({ image }) => image.stale ?? []) ?? []);
  return [...new Map(files.map((file) => [file.path, file])).values()];
}
