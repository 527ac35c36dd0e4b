// What the window calls things.

import { channelLabel, type ImageInfo, summarise } from '../../app/model/image.ts';
import { definitionOf } from '../../app/model/recipe.ts';
import { type Source, shortName, sourceName } from '../../app/model/source.ts';
import type { Document, OpenFile, Operand, Pane } from '../../app/model/workspace.ts';
import { distinctNames } from '../ui/distinct-names.ts';
import { label } from '../ui/names.ts';
import { arrangementOf, paneOf, shownCheckOf, useDocument } from './document.ts';
import { fileOf } from './files.ts';
import { frameOf } from './frames.ts';
import type { EditableStep } from './steps.ts';

function resultLabel(step: EditableStep): string {
  if (step.op === 'plane') return label(channelLabel(step.name));
  if (step.op === 'waveform' && step.parade) return 'RGB parade';
  if (step.op === 'resize') return label(step.filter);
  if (step.op === 'texture') return step.centre ? 'tex2D + 0.5' : 'tex2D';
  return step.op === 'mask' ? 'Mask' : definitionOf(step).label.replace(/^To /, '');
}

export function titleOf(pane: Pane): string {
  const last = pane.steps.findLast(({ bypassed }) => !bypassed)?.step;
  if (pane.title && pane.steps.some(({ corrects }) => corrects)) return `${pane.title}, corrected`;
  return pane.title ?? (last ? resultLabel(last) : pane.input.kind === 'reference' ? 'Reference' : 'Source');
}

const namesOfListed = new WeakMap<OpenFile[], Map<string, string>>();

function namesAmong(sources: Source[]): Map<string, string> {
  const whole = sources.map(sourceName);
  return new Map(distinctNames(whole).map((name, index) => [whole[index] as string, name]));
}

/** As short as it can be, and still differ from those of the other open files, or of the check's other side. */
export function nameOf(document: Document, source: Source): string {
  const { files } = document;
  if (!namesOfListed.has(files)) namesOfListed.set(files, namesAmong(files.map((file) => file.source)));
  const check = shownCheckOf(document)?.check;
  const sides = [check?.actual, check?.reference].flatMap((side) => side?.source ?? []);
  const [name, listed] = [sourceName(source), namesOfListed.get(files)];
  return namesAmong(sides).get(name) ?? listed?.get(name) ?? shortName(source);
}

export const listedName = (document: Document, file: OpenFile): string =>
  nameOf(document, file.source) + (file.source.frame === undefined ? '' : `, frame ${frameOf(document, file)}`);

/** The list and the inspector already say where these sources are. */
export function withShortNames(text: string, sources: Source[]): string {
  const shorten = (longer: string, source: Source): string =>
    longer.replaceAll(sourceName(source), () => nameOf(useDocument.getState(), source));
  return sources.reduce(shorten, text);
}

export function operandName(document: Document, operand: Operand): string {
  if (operand.kind === 'recipe') return `Fixed: ${nameOf(document, operand.recipe.source)}`;
  if (operand.kind === 'file') {
    const file = fileOf(document, operand.id);
    return file ? listedName(document, file) : 'A closed file';
  }
  if (operand.kind !== 'pane') return `The ${operand.kind} file`;
  const pane = paneOf(document, operand.id);
  if (!pane) return 'A closed pane';
  return `${titleOf(pane)} pane${arrangementOf(document).panes.includes(pane) ? '' : ' (closed)'}`;
}

export const imageLabel = (image: ImageInfo): string => summarise(image).replace('x', '×');
