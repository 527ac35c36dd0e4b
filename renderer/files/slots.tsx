import type { ReactNode } from 'react';
import type { Recipe } from '../../app/model/recipe.ts';
import type { Pane } from '../../app/model/workspace.ts';

/** The left panel. */
export const FileList = (): ReactNode => <h2 className="panel-title">Files</h2>;
/** At the top of the inspector. */
export const SourcePanel = (): ReactNode => null;
/** In the middle of the status bar. */
export const FrameControls = (): ReactNode => null;
/** Above the whole window. */
export const FileOverlays = (): ReactNode => null;
/** Buttons under a pane's error, or under its request for a file. */
export const PaneRemedies = (_: { pane: Pane; recipe?: Recipe; error?: string }): ReactNode => null;
