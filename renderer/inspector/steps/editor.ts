import type { Recipe } from '../../../app/model/recipe.ts';
import type { Pane } from '../../../app/model/workspace.ts';
import type { Stage } from '../../engine/stages.ts';
import type { EditableStep } from '../../store/steps.ts';

export type StepNamed<Name extends EditableStep['op']> = Extract<EditableStep, { op: Name }>;

/** What the controls of a step are given. */
export interface EditorProps<Name extends EditableStep['op']> {
  pane: Pane;
  step: StepNamed<Name>;
  change(settings: Partial<StepNamed<Name>>): void;
  /** What goes into the step. */
  input: Recipe | undefined;
  /** Absent until the engine has answered, and where it could not. */
  before: Stage | undefined;
  after: Stage | undefined;
}

/** The props that tie a control to one setting. */
export function binder<Settings>(
  settings: Settings,
  change: (settings: Partial<Settings>) => void,
): <Key extends keyof Settings>(key: Key) => { value: Settings[Key]; onChange(value: Settings[Key]): void } {
  return (key) => ({
    value: settings[key],
    onChange: (value) => change({ [key]: value } as unknown as Partial<Settings>),
  });
}
