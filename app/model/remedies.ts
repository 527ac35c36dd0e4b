// What would get the user past an error or a note. The command line words each as an option, the window as a button.
import type { Source } from './source.ts';
import type { ImageStep, OptionsOf, StepName } from './steps.ts';

export type Remedy = Way & {
  /** What it costs, such as `alpha`. Most remedies lose nothing, and those come first. */
  loses?: string;
};

type Way =
  /** Read the file at `path` in another way. */
  | { kind: 'read'; path: string; settings: Omit<Source, 'path'> }
  /** Open numbered files as one sequence, by this name for them all. */
  | { kind: 'open-sequence'; path: string }
  /** Say what the input's samples mean. */
  | { kind: 'assume'; settings: OptionsOf<'assume'> }
  /** Change these settings of the step that failed. */
  | { kind: 'change-step'; op: StepName; settings: Record<string, unknown> }
  /** Do this last, before the result is written. */
  | { kind: 'add-step'; step: ImageStep }
  /** Write a file of another extension, or convert to the pixel format `to` first. */
  | { kind: 'write'; extension?: string; to?: string }
  | { kind: 'overwrite-input' }
  /** Let an approval write in this folder. */
  | { kind: 'approve-within'; folder: string };
