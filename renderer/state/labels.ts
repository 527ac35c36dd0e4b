// What the window calls things.

import { channelLabel, type ImageInfo, summarise } from '../../app/model/image.ts';
import type { Document, Operand, Pane } from '../../app/model/workspace.ts';
import { label } from '../ui/names.ts';
import { paneOf } from './document.ts';
import { fileName, fileOf } from './files.ts';
import type { EditableStep } from './steps.ts';

const STEP_LABELS: Partial<Record<EditableStep['op'], string>> = {
  assume: 'Interpret as',
  ycbcr: "To Y'CbCr",
  rgb: 'To RGB',
  plane: 'Take plane',
  convert: 'Convert type',
  texture: 'Texture fetch',
  mask: 'Threshold',
  distance: 'Distance field',
  voronoi: 'Voronoi map',
  mix: 'Mix channels',
  transfer: 'Transfer curve',
  repitch: 'Skip row padding',
  shiftChroma: 'Shift chroma',
};

export const stepLabel = (op: EditableStep['op']): string => STEP_LABELS[op] ?? label(op);

function resultLabel(step: EditableStep): string {
  if (step.op === 'plane') return label(channelLabel(step.name));
  if (step.op === 'resize') return label(step.filter);
  if (step.op === 'texture') return step.centre ? 'tex2D + 0.5' : 'tex2D';
  return step.op === 'mask' ? 'Mask' : stepLabel(step.op).replace(/^To /, '');
}

export function titleOf(pane: Pane): string {
  const last = pane.steps.findLast(({ bypassed }) => !bypassed)?.step;
  if (pane.title && pane.steps.some(({ corrects }) => corrects)) return `${pane.title}, corrected`;
  return pane.title ?? (last ? resultLabel(last) : pane.input.kind === 'reference' ? 'Reference' : 'Source');
}

export function operandName(document: Document, operand: Operand): string {
  if (operand.kind === 'recipe') return `Fixed: ${fileName(operand.recipe.source.path)}`;
  if (operand.kind === 'file') return fileName(fileOf(document, operand.id)?.source.path ?? 'A closed file');
  if (operand.kind !== 'pane') return `The ${operand.kind} file`;
  const pane = paneOf(document, operand.id);
  return pane ? `${titleOf(pane)} pane` : 'A closed pane';
}

export const imageLabel = (image: ImageInfo): string => summarise(image).replace('x', '×');
