// What each pane has on screen.

import { create } from 'zustand';
import type { Size } from '../../app/model/geometry.ts';
import type { Frame } from '../../app/model/queries.ts';
import { activePaneOf, useDocument } from './document.ts';
import type { Stage } from './stages.ts';

type Keyed = Stage &
  Pick<Frame, 'range' | 'legend'> & {
    /** The one that the pane shows alone. */
    channel?: string | undefined;
  };

export type Shown = Keyed &
  Pick<Frame, 'colourMap' | 'backend' | 'computeMs'> & {
    overlay?: Stage | undefined;
    /** The overlay, where it is of labels. */
    labelsOver?: Keyed | undefined;
    /** In device pixels. */
    canvas: Size;
  };

/** By pane id. */
export const useShown = create<Partial<Record<string, Shown>>>()(() => ({}));

export const activeShown = (): Shown | undefined => useShown.getState()[activePaneOf(useDocument.getState()).id];
