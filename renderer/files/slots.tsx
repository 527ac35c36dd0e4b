import './files.css';
import type { ReactNode } from 'react';
import { useOpening } from './start.ts';

export { FileList } from './FileList.tsx';
export { FrameControls } from './FrameControls.tsx';
export { PaneRemedies } from './PaneRemedies.tsx';
export { SourcePanel } from './SourcePanel.tsx';
export { StaleFiles } from './StaleFiles.tsx';

export function FileOverlays(): ReactNode {
  const dropping = useOpening((opening) => opening.dropping);
  return dropping && <div className="drop-target">Drop images, raw dumps, folders or a workspace</div>;
}
