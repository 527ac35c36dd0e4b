import type { Recipe } from '../../../app/model/recipe.ts';
import type { Pane } from '../../../app/model/workspace.ts';
import type { Stage } from '../../state/stages.ts';
import type { EditableStep } from '../../state/steps.ts';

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
