// What each pane has on screen, and what the probe finds there.
import { create } from 'zustand';
import type { Point } from '../../app/model/geometry.ts';
import type { Frame, Probe } from '../../app/model/queries.ts';
import type { Stage } from '../engine/stages.ts';
import { activePaneOf, useDocument } from './document.ts';

export type Shown = Stage & Pick<Frame, 'range' | 'colourMap' | 'backend' | 'computeMs'>;
export type Reading = Probe & Stage & { at: Point };

/** By pane id. */
export const useShown = create<Partial<Record<string, Shown>>>()(() => ({}));
export const useReadings = create<Partial<Record<string, Reading>>>()(() => ({}));

export const activeShown = (): Shown | undefined => useShown.getState()[activePaneOf(useDocument.getState()).id];
