// What is true only of this moment, and is neither saved nor undone.
import { create } from 'zustand';
import type { PicturePoint, PictureSegment } from '../view/spaces.ts';

export type Tool = 'pan' | 'region' | 'line';

export interface Session {
  dragging: boolean;
  /** Rises when a file changes on disk, so that every answer is asked for again. */
  revision: number;
  tool: Tool;
  cursor?: PicturePoint | undefined;
  /** The pane that the pointer is over. */
  hovered?: string | undefined;
  pin?: PicturePoint | undefined;
  /** Two opposite corners. */
  region?: PictureSegment | undefined;
  line?: PictureSegment | undefined;
  /** Panes show what they are compared with. */
  flipped: boolean;
  dialog?: 'palette' | 'shortcuts' | 'go-to' | 'save-check' | undefined;
  notice?: { message: string } | undefined;
}

export const useSession = create<Session>()(() => ({ dragging: false, revision: 0, tool: 'pan', flipped: false }));

export const probePointOf = (session: Session): PicturePoint | undefined => session.pin ?? session.cursor;
export const refresh = (): void => useSession.setState(({ revision }) => ({ revision: revision + 1 }));
/** Shows a sentence for a few seconds. */
export const notify = (message: string): void => useSession.setState({ notice: { message } });
