// The steps whose controls, or whose first settings, are better than those that their schemas give.

import type { ComponentType } from 'react';
import { sameSize } from '../../../app/model/geometry.ts';
import { channelOf, colourChannelNames } from '../../../app/model/image.ts';
import { definitionOf } from '../../../app/model/recipe.ts';
import { type StepName, step } from '../../../app/model/steps.ts';
import { activePane } from '../../state/document.ts';
import { REFERENCE } from '../../state/presets.ts';
import { useSession } from '../../state/session.ts';
import { activeShown } from '../../state/shown.ts';
import type { Stage } from '../../state/stages.ts';
import { addStep, type EditableStep } from '../../state/steps.ts';
import { rectIn } from '../../state/view/placement.ts';
import { AssumeEditor, YcbcrEditor } from './colour.tsx';
import { MixEditor, TransferEditor } from './corrections.tsx';
import { DistanceEditor, SidesEditor } from './distance.tsx';
import type { EditorProps, StepNamed } from './editor.ts';
import { requiredValues } from './form.ts';
import { ResizeEditor, TextureEditor } from './resize.tsx';
import { ConvertEditor, DifferenceEditor } from './samples.tsx';

type Op = EditableStep['op'];

interface Kind<Name extends Op> {
  Editor?: ComponentType<EditorProps<Name>>;
  /** For the generated editor: by key, where a setting is called otherwise. */
  names?: Partial<Record<keyof StepNamed<Name>, string>>;
  start?(after: Stage): EditableStep;
}

function unmixed({ image }: Stage): EditableStep {
  const from = colourChannelNames(image).slice(0, 3);
  const channels = from.map((name) => {
    const alike = from.filter((other) => sameSize(channelOf(image, other), channelOf(image, name)));
    return { name, from: alike, gains: alike.map((other) => Number(other === name)) };
  });
  return step('mix', { channels });
}

const KINDS: { [Name in Op]?: Kind<Name> } = {
  ycbcr: { Editor: YcbcrEditor },
  plane: { names: { name: 'Plane' } },
  crop: { names: { rect: 'Keep' } },
  resize: { Editor: ResizeEditor },
  texture: { Editor: TextureEditor },
  mask: { Editor: SidesEditor },
  distance: { Editor: DistanceEditor },
  voronoi: { Editor: SidesEditor },
  difference: { Editor: DifferenceEditor, start: () => ({ op: 'difference', against: REFERENCE, signed: false }) },
  convert: { Editor: ConvertEditor, start: () => step('convert', { type: 'f32' }) },
  assume: { Editor: AssumeEditor },
  flip: { names: { axis: 'Direction' } },
  mix: { Editor: MixEditor, start: unmixed },
  transfer: { Editor: TransferEditor },
};

export const kindOf = (op: Op): Kind<Op> => (KINDS[op] ?? {}) as Kind<Op>;

function generatedStart(op: StepName, { image, placement }: Stage): EditableStep {
  const { region } = useSession.getState();
  return step(op, requiredValues(definitionOf({ op }).schema, image, region && rectIn(placement, region)) as never);
}

export function addStepOfKind(op: Op): void {
  const shown = activeShown();
  if (shown) addStep(activePane().id, kindOf(op).start?.(shown) ?? generatedStart(op as StepName, shown));
}
