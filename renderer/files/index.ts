// The open files: their list, how each is read, their frames, and our own samples.

import type { Feature } from '../parts/commands/registry.ts';
import { keepFramesInStep } from '../parts/frames.ts';
import { FILE_COMMANDS } from './commands.ts';
import { rememberReadings } from './readings.ts';
import { endLessonsWithTheirSamples } from './samples.ts';
import { examineDistanceFields } from './suiting.ts';
import './files.css';

export { DropTarget } from './DropTarget.tsx';
export { FileList } from './FileList.tsx';
export { FrameControls } from './FrameControls.tsx';
export { openFiles } from './opening.ts';
export { SavedNotes } from './SavedNotes.tsx';
export { SourcePanel } from './SourcePanel.tsx';
export { showSamples } from './samples.ts';
export { showLabelsOverPhoto } from './suiting.ts';

export const FILES: Feature = {
  commands: FILE_COMMANDS,
  start() {
    endLessonsWithTheirSamples();
    rememberReadings();
    keepFramesInStep();
    examineDistanceFields();
  },
};
