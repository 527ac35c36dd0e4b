// The steps whose controls, or whose first settings, are better than those that their schemas give.

import type { ComponentType } from 'react';
import { sameSize } from '../../../app/model/geometry.ts';
import { channelOf, colourChannelNames } from '../../../app/model/image.ts';
import { CODING_FACTS } from '../../../app/model/meaning.ts';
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
import { DistanceEditor, SplitEditor } from './distance.tsx';
import type { EditorProps, StepNamed } from './editor.ts';
import { snapped } from './fields.tsx';
import { requiredValues } from './form.ts';
import { ResizeEditor, TextureEditor } from './resize.tsx';
import { ConvertEditor, DifferenceEditor } from './samples.tsx';

type Op = EditableStep['op'];

interface Kind<Name extends Op> {
  Editor?: ComponentType<EditorProps<Name>>;
  /** The settings that `Editor` sees to. All others get generated controls, under it. */
  covers?: readonly (keyof StepNamed<Name>)[];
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

const RESIZE_GEOMETRY = ['factor', 'shift', 'size', 'srcRoi', 'dstRoi'] as const;
const SIDES = ['plane', 'threshold', 'invert'] as const;

const KINDS: { [Name in Op]?: Kind<Name> } = {
  ycbcr: { Editor: YcbcrEditor, covers: [...CODING_FACTS, 'subsampling', 'match', 'depth', 'pitches'] },
  plane: { names: { name: 'Plane' } },
  crop: { names: { rect: 'Keep' } },
  resize: {
    Editor: ResizeEditor,
    covers: [...RESIZE_GEOMETRY, 'filter', 'lobes', 'antialias', 'match', 'fill', 'extend', 'ignoreAlpha'],
  },
  texture: { Editor: TextureEditor, covers: ['shift', 'centre'] },
  mask: { Editor: SplitEditor, covers: SIDES },
  distance: {
    Editor: DistanceEditor,
    covers: [...SIDES, 'sign', 'subpixel', 'shift', 'type', 'size', 'spread', 'allowEmpty'],
  },
  voronoi: { Editor: SplitEditor, covers: SIDES },
  difference: {
    Editor: DifferenceEditor,
    covers: ['against', 'signed'],
    start: () => ({ op: 'difference', against: REFERENCE, signed: false }),
  },
  convert: {
    Editor: ConvertEditor,
    covers: ['type', 'depth', 'rescale', 'gain', 'offset'],
    start: () => step('convert', { type: 'f32' }),
  },
  assume: { Editor: AssumeEditor, covers: [...CODING_FACTS, 'order'] },
  flip: { names: { axis: 'Direction' } },
  mix: { Editor: MixEditor, covers: ['channels'], start: unmixed },
  transfer: { Editor: TransferEditor, covers: ['curve', 'direction'] },
};

export const kindOf = (op: Op): Kind<Op> => (KINDS[op] ?? {}) as Kind<Op>;

function generatedStart(op: StepName, stage: Stage): EditableStep {
  const { region } = useSession.getState();
  const rect = region && rectIn(stage.placement, region);
  return step(op, requiredValues(definitionOf({ op }).schema, stage.image, rect && snapped(rect, stage)) as never);
}

export function addStepOfKind(op: Op): void {
  const shown = activeShown();
  if (shown) addStep(activePane().id, kindOf(op).start?.(shown) ?? generatedStart(op as StepName, shown));
}
