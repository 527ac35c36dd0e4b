// What the window calls things.

import { channelLabel, type ImageInfo, summarise } from '../../app/model/image.ts';
import { definitionOf } from '../../app/model/recipe.ts';
import { type Source, shortName, sourceName } from '../../app/model/source.ts';
import type { Document, OpenFile, Operand, Pane } from '../../app/model/workspace.ts';
import { label } from '../ui/names.ts';
import { paneOf } from './document.ts';
import { fileOf } from './files.ts';
import type { EditableStep } from './steps.ts';

function resultLabel(step: EditableStep): string {
  if (step.op === 'plane') return label(channelLabel(step.name));
  if (step.op === 'resize') return label(step.filter);
  if (step.op === 'texture') return step.centre ? 'tex2D + 0.5' : 'tex2D';
  return step.op === 'mask' ? 'Mask' : definitionOf(step).label.replace(/^To /, '');
}

export function titleOf(pane: Pane): string {
  const last = pane.steps.findLast(({ bypassed }) => !bypassed)?.step;
  if (pane.title && pane.steps.some(({ corrects }) => corrects)) return `${pane.title}, corrected`;
  return pane.title ?? (last ? resultLabel(last) : pane.input.kind === 'reference' ? 'Reference' : 'Source');
}

export const listedName = ({ source }: OpenFile): string =>
  shortName(source) + (source.frame === undefined ? '' : `, frame ${source.frame}`);

/** The list and the inspector already say where these sources are. */
export const withShortNames = (text: string, sources: Source[]): string =>
  sources.reduce((shorter, source) => shorter.replaceAll(sourceName(source), () => shortName(source)), text);

export function operandName(document: Document, operand: Operand): string {
  if (operand.kind === 'recipe') return `Fixed: ${shortName(operand.recipe.source)}`;
  if (operand.kind === 'file') {
    const file = fileOf(document, operand.id);
    return file ? listedName(file) : 'A closed file';
  }
  if (operand.kind !== 'pane') return `The ${operand.kind} file`;
  const pane = paneOf(document, operand.id);
  return pane ? `${titleOf(pane)} pane` : 'A closed pane';
}

export const imageLabel = (image: ImageInfo): string => summarise(image).replace('x', '×');
