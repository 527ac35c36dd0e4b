// What is true only of this moment, and is neither saved nor undone.

import { create } from 'zustand';
import type { Point } from '../../app/model/geometry.ts';
import type { Start } from '../../app/model/messages.ts';
import type { Probe } from '../../app/model/queries.ts';
import type { Stage } from './stages.ts';
import type { PicturePoint, PictureSegment } from './view/spaces.ts';

export type Tool = 'pan' | 'region' | 'line';

export type Reading = Probe & Stage & { at: Point };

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
  playing: boolean;
  /** The frames that the current file has, once that is known. */
  frameCount: number;
  recent: string[];
  samples: Partial<Start['samples']>;
  /** What the probe finds, by pane id. */
  readings: Partial<Record<string, Reading>>;
  notice?: { message: string } | undefined;
}

export const useSession = create<Session>()(() => ({
  dragging: false,
  revision: 0,
  tool: 'pan',
  flipped: false,
  playing: false,
  frameCount: 1,
  recent: [],
  samples: {},
  readings: {},
}));

export const probePointOf = (session: Session): PicturePoint | undefined => session.pin ?? session.cursor;
export const refresh = (): void => useSession.setState(({ revision }) => ({ revision: revision + 1 }));
/** Shows a sentence for a few seconds. */
export const notify = (message: string): void => useSession.setState({ notice: { message } });
