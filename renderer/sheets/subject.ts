// What a contact sheet is of, and what choosing a tile does.

import { create } from 'zustand';
import { MOST_COLOURS } from '../../app/model/channel-summary.ts';
import { channelNames, type ImageInfo } from '../../app/model/image.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import type { Document, OpenFile } from '../../app/model/workspace.ts';
import { showFrame } from '../parts/frames.ts';
import { knownStage } from '../parts/stages.ts';
import { activePaneOf, arrangementOf, edit, useDocument } from '../state/document.ts';
import { fileOf } from '../state/files.ts';
import { setCheckFrame } from '../state/frames.ts';
import { showJudgedLayer } from '../state/layers.ts';
import { asStored, comparisonOf, lineOf, operandFile, operandRecipe } from '../state/recipes.ts';

export type SheetKind = 'layers' | 'channels' | 'batch';
export const ORDERS = ['file', 'range', 'error'] as const;
export type Order = (typeof ORDERS)[number];

interface Sheet {
  /** Until the user says, it is open where an image has more than a pane can show. */
  open?: boolean;
  kind?: SheetKind;
  order: Order;
  /** All tiles span one range, in place of each its own. */
  sharedRange: boolean;
}

export const useSheet = create<Sheet>()(() => ({ order: 'file', sharedRange: false }));

export interface SheetProps {
  recipe: Recipe;
  reference: Recipe | undefined;
  image: ImageInfo;
  /** In CSS pixels. */
  width: number;
  order: Order;
}

/** The image that the sheet takes apart, and what its errors are against. */
export function subjectOf(document: Document): { recipe: Recipe; reference?: Recipe } | undefined {
  const comparison = comparisonOf(document);
  if (comparison) return { recipe: comparison.actual, reference: comparison.reference };
  const [first] = lineOf(document, activePaneOf(document));
  const recipe = first && operandRecipe(document, first.input);
  return recipe && { recipe };
}

export function subjectImage(): ImageInfo | undefined {
  const subject = subjectOf(useDocument.getState());
  return subject && knownStage(subject.recipe)?.image;
}

/** The likeliest first. */
export function kindsIn(image: ImageInfo | undefined): SheetKind[] {
  const { layers = [], frames = 1, shape } = image?.file ?? {};
  const channels = image ? channelNames(image).length : 0;
  const has = { channels: channels > MOST_COLOURS, batch: shape && frames > 1, layers: layers.length > 1 };
  const kinds = (Object.keys(has) as SheetKind[]).filter((kind) => has[kind]);
  return channels > 1 && !has.channels ? [...kinds, 'channels'] : kinds;
}

export function isSheetOpen({ open }: Sheet, { tab }: Document, image: ImageInfo | undefined): boolean {
  const [first] = kindsIn(image);
  if (!image || !first) return false;
  const isPicture = first === 'channels' && channelNames(image).length <= MOST_COLOURS;
  // A verdict lists the layers itself.
  return open ?? !(isPicture || tab === 'review' || (tab === 'compare' && first === 'layers'));
}

/** The listed file that the active pane starts from, and the one that it is compared with. */
export function filesRead(document: Document): OpenFile[] {
  const [first] = lineOf(document, activePaneOf(document));
  const own = first && operandFile(document, first.input);
  const pair = comparisonOf(document) ? [document.current, document.reference].map((id) => fileOf(document, id)) : [];
  return own
    ? [own, ...pair.filter((file): file is OpenFile => pair.includes(own) && file !== undefined && file !== own)]
    : [];
}

const unnamed = ({ source }: OpenFile): Recipe =>
  asStored({ source: { ...source, layer: undefined, frame: undefined } });

/** A file that is compared with it follows, unless it is known to have no layers. Another layer has other frames. */
export function readBy(settings: { layer: string | undefined } | { axes: string | undefined }): void {
  const files = filesRead(useDocument.getState()).filter((file, index) => {
    const known = knownStage(unnamed(file))?.image.file;
    return index === 0 || !known || known['layer' in settings ? 'layers' : 'shape'];
  });
  edit((document) => {
    for (const { id } of files) {
      Object.assign(fileOf(document, id)?.source ?? {}, settings, { frame: undefined });
      delete document.frames[id];
    }
    for (const { display } of arrangementOf(document).panes) display.channel = undefined;
  });
}

export function chooseLayer(layer: string): void {
  if (useDocument.getState().tab === 'review') showJudgedLayer(layer);
  else readBy({ layer });
}

export function chooseFrame(frame: number): void {
  if (useDocument.getState().tab === 'review') edit((document) => setCheckFrame(document, frame));
  else showFrame(frame);
}

/** In every pane, so that a result and its difference show the same one. */
export const chooseChannel = (channel: string | undefined): void =>
  edit((document) => {
    for (const { display } of arrangementOf(document).panes) display.channel = channel;
  });
