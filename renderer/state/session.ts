// What is true only of this moment, and is neither saved nor undone.

import { create } from 'zustand';
import type { Point } from '../../app/model/geometry.ts';
import type { Start } from '../../app/model/messages.ts';
import type { Note } from '../../app/model/notes.ts';
import type { Probe } from '../../app/model/queries.ts';
import type { Stage } from './stages.ts';
import type { PicturePoint, PictureSegment } from './view/spaces.ts';

export type Tool = 'pan' | 'region' | 'line';

export type Reading = Probe & Stage & { at: Point; key: string };

/** A button that gets the user past an error or a note. */
export interface Offer {
  label: string;
  run(): unknown;
}

export interface Session {
  dragging: boolean;
  /** By `sourceId`, of the sources that have changed since the page was loaded. */
  versions: Partial<Record<string, string>>;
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
  dialog?: 'palette' | 'shortcuts' | 'go-to' | 'save-check' | 'export-as' | 'folder-settings' | undefined;
  playing: boolean;
  /** The frames that the current file has, once that is known. */
  frameCount: number;
  recent: string[];
  samples: Partial<Start['samples']>;
  /** What the probe finds, by pane id. */
  readings: Partial<Record<string, Reading>>;
  /** Exports whose notes the user has not closed, the latest first. */
  saved: { path: string; notes: readonly Note[] }[];
  notice?: { message: string; offers: Offer[] } | undefined;
}

/** Where `readings` has what the probe finds in the labels over a pane. */
export const labelsKey = (paneId: string): string => `${paneId} labels`;

export const useSession = create<Session>()(() => ({
  dragging: false,
  versions: {},
  tool: 'pan',
  flipped: false,
  playing: false,
  frameCount: 1,
  recent: [],
  samples: {},
  readings: {},
  saved: [],
}));

export const probePointOf = (session: Session): PicturePoint | undefined => session.pin ?? session.cursor;
/** Shows a sentence for a few seconds. */
export const notify = (message: string, offers: Offer[] = []): void =>
  useSession.setState({ notice: { message, offers } });
