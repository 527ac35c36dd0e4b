// For each kind of step: its controls, and how it starts when the user adds it.

import type { ComponentType } from 'react';
import { sameSize, wholeOf } from '../../../app/model/geometry.ts';
import { channelNames, channelOf, colourChannelNames } from '../../../app/model/image.ts';
import { step } from '../../../app/model/steps.ts';
import { activePane } from '../../state/document.ts';
import { REFERENCE } from '../../state/presets.ts';
import { useSession } from '../../state/session.ts';
import { activeShown } from '../../state/shown.ts';
import type { Stage } from '../../state/stages.ts';
import { addStep, type EditableStep } from '../../state/steps.ts';
import { rectIn } from '../../state/view/placement.ts';
import { AssumeEditor, RgbEditor, YcbcrEditor } from './colour.tsx';
import {
  FlipEditor,
  MixEditor,
  RepitchEditor,
  ShearEditor,
  ShiftChromaEditor,
  TransferEditor,
} from './corrections.tsx';
import { DistanceEditor, SidesEditor } from './distance.tsx';
import type { EditorProps } from './editor.ts';
import { ResizeEditor, TextureEditor } from './resize.tsx';
import { ConvertEditor, CropEditor, DifferenceEditor, PlaneEditor } from './samples.tsx';

type Op = EditableStep['op'];

interface Kind<Name extends Op> {
  Editor?: ComponentType<EditorProps<Name>>;
  start(after: Stage): EditableStep;
}

function cropToRegion({ image, placement }: Stage): EditableStep {
  const { region } = useSession.getState();
  return step('crop', { rect: (region && rectIn(placement, region)) ?? wholeOf(image) });
}

function unmixed({ image }: Stage): EditableStep {
  const from = colourChannelNames(image).slice(0, 3);
  const channels = from.map((name) => {
    const alike = from.filter((other) => sameSize(channelOf(image, other), channelOf(image, name)));
    return { name, from: alike, gains: alike.map((other) => Number(other === name)) };
  });
  return step('mix', { channels });
}

export const STEP_KINDS: { [Name in Op]: Kind<Name> } = {
  ycbcr: { Editor: YcbcrEditor, start: () => step('ycbcr', {}) },
  rgb: { Editor: RgbEditor, start: () => step('rgb', {}) },
  plane: { Editor: PlaneEditor, start: ({ image }) => step('plane', { name: channelNames(image)[0] as string }) },
  crop: { Editor: CropEditor, start: cropToRegion },
  resize: { Editor: ResizeEditor, start: () => step('resize', {}) },
  texture: { Editor: TextureEditor, start: () => step('texture', {}) },
  mask: { Editor: SidesEditor, start: () => step('mask', {}) },
  distance: { Editor: DistanceEditor, start: () => step('distance', {}) },
  voronoi: { Editor: SidesEditor, start: () => step('voronoi', {}) },
  difference: { Editor: DifferenceEditor, start: () => ({ op: 'difference', against: REFERENCE, signed: false }) },
  convert: { Editor: ConvertEditor, start: () => step('convert', { type: 'f32' }) },
  assume: { Editor: AssumeEditor, start: () => step('assume', {}) },
  flip: { Editor: FlipEditor, start: () => step('flip', {}) },
  mix: { Editor: MixEditor, start: unmixed },
  transfer: { Editor: TransferEditor, start: () => step('transfer', {}) },
  premultiply: { start: () => step('premultiply', {}) },
  repitch: { Editor: RepitchEditor, start: () => step('repitch', { padding: 0 }) },
  shear: { Editor: ShearEditor, start: () => step('shear', { slope: 0 }) },
  shiftChroma: { Editor: ShiftChromaEditor, start: () => step('shiftChroma', {}) },
};

export function addStepOfKind(op: Op): void {
  const shown = activeShown();
  if (shown) addStep(activePane().id, STEP_KINDS[op].start(shown));
}
