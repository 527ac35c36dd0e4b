// Stepping and playing frames. The sequences on screen are kept at one frame, as far as each goes.

import { clamp } from '../../app/model/geometry.ts';
import type { FileInfo } from '../../app/model/image.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { allPanesOf, type Document, type OpenFile } from '../../app/model/workspace.ts';
import { arrangementOf, useDocument } from '../state/document.ts';
import { currentFile, fileOf } from '../state/files.ts';
import { frameOf, showFrames } from '../state/frames.ts';
import { CURRENT, REFERENCE } from '../state/presets.ts';
import { asStored, operandFile, operandsOf } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import type { Stage } from '../state/stages.ts';
import { knownStage, stageOf } from './stages.ts';

const DEFAULT_RATE = 25;

/** Such as `30000:1001`. */
export function frameRateOf({ tags }: FileInfo): number {
  const [frames = 0, seconds = 1] = (tags['frame rate'] ?? '').split(/[:/]/).map(Number);
  return Number.isFinite(frames / seconds) && frames > 0 ? frames / seconds : DEFAULT_RATE;
}

/** It names no frame, so it tells how many there are even when the one that shows is gone. */
export const allFramesOf = ({ source }: OpenFile): Recipe => asStored({ source: { ...source, frame: undefined } });

const lastFrameOf = (stage: Stage | undefined): number => (stage?.image.file?.frames ?? 1) - 1;

/** The current file first. One that is listed at a frame of its own is there to differ, and moves alone. */
function filesInStep(document: Document): OpenFile[] {
  const operands = [CURRENT, REFERENCE, ...allPanesOf(arrangementOf(document)).flatMap(operandsOf)];
  const files = new Set(operands.flatMap((operand) => operandFile(document, operand) ?? []));
  return [...files].filter(({ source }) => source.frame === undefined);
}

/** The frames that bring sequences of known length as near to `frame` as they go. */
function following(document: Document, frame: number): Document['frames'] {
  const moves = filesInStep(document).flatMap((file) => {
    const last = lastFrameOf(knownStage(allFramesOf(file)));
    return last > 0 && frameOf(document, file) !== Math.min(frame, last) ? [[file.id, Math.min(frame, last)]] : [];
  });
  return Object.fromEntries(moves);
}

export function showFrame(wanted: number): void {
  const [document, current] = [useDocument.getState(), currentFile()];
  if (!current) return;
  const frame = clamp(wanted, 0, useSession.getState().frameCount - 1);
  showFrames({ ...(current.source.frame === undefined && following(document, frame)), [current.id]: frame });
}

const placesOf = (document: Document): string =>
  JSON.stringify(filesInStep(document).map((file) => [file, frameOf(document, file)]));

/** A sequence that has just been moved leads. Otherwise they meet at the frame that the user had gone to. */
async function bringInStep(document: Document, before: Document): Promise<void> {
  const files = filesInStep(document);
  if (new Set(files.map((file) => frameOf(document, file))).size < 2) return;
  const stages = await Promise.all(files.map((file) => stageOf(allFramesOf(file)).catch(() => undefined)));
  const clips = files.filter((_, index) => lastFrameOf(stages[index]) > 0);
  if (clips.length < 2 || placesOf(useDocument.getState()) !== placesOf(document)) return;
  const moved = clips.find(({ id }) => document.frames[id] !== before.frames[id]);
  const visited = clips.filter(({ id }) => id in document.frames);
  const leader = moved ?? visited.find(({ id }) => filesInStep(before).includes(fileOf(before, id) as OpenFile));
  const frame = frameOf(document, (leader ?? visited[0]) as OpenFile);
  const ends = moved ? [] : stages.map(lastFrameOf).filter((last) => last > 0);
  const { [moved?.id ?? '']: _, ...moves } = following(document, Math.min(frame, ...ends));
  showFrames(moves);
}

/** Whatever pairs two sequences or moves one of them: an edit, undo, a remedy or a saved workspace. */
export function keepFramesInStep(): void {
  useDocument.subscribe((document, before) => {
    if (placesOf(document) !== placesOf(before)) void bringInStep(document, before);
  });
}

/** Of the current file. */
export function currentFrame(): number {
  const file = currentFile();
  return file ? frameOf(useDocument.getState(), file) : 0;
}

export function stepFrames(by: number): void {
  useSession.setState({ playing: false });
  showFrame(currentFrame() + by);
}

export const togglePlaying = (): void => useSession.setState(({ playing }) => ({ playing: !playing }));
