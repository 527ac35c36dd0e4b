// Stepping and playing the frames of the current file, and of the reference with it.
import { create } from 'zustand';
import { clamp } from '../../app/model/geometry.ts';
import type { FileInfo } from '../../app/model/image.ts';
import { stageOf } from '../engine/stages.ts';
import { useDocument, withoutUndo } from '../store/document.ts';
import { changeSource, fileOf } from '../store/files.ts';
import { useSession } from '../store/session.ts';
import { asStored, currentFile } from './current.ts';

const DEFAULT_RATE = 25;

export const usePlayback = create<{ frames: number; playing: boolean }>()(() => ({ frames: 1, playing: false }));
// Commands show whether they are enabled, and watch the session for that.
usePlayback.subscribe(() => useSession.setState({}));

export const currentFrame = (): number => currentFile()?.source.frame ?? 0;

/** Such as `30000:1001`. */
export function frameRateOf({ tags }: FileInfo): number {
  const [frames = 0, seconds = 1] = (tags['frame rate'] ?? '').split(/[:/]/).map(Number);
  return Number.isFinite(frames / seconds) && frames > 0 ? frames / seconds : DEFAULT_RATE;
}

/** A reference that is a sequence follows as far as it goes. */
export async function showFrame(wanted: number): Promise<void> {
  const document = useDocument.getState();
  const [current, reference] = [fileOf(document, document.current), fileOf(document, document.reference)];
  if (!current) return;
  const frame = clamp(wanted, 0, usePlayback.getState().frames - 1);
  const first = reference && asStored({ source: { ...reference.source, frame: 0 } });
  const referenceFrames = (first && (await stageOf(first).catch(() => undefined))?.image.file?.frames) ?? 1;
  withoutUndo(() => {
    if (reference && referenceFrames > 1) changeSource(reference.id, { frame: Math.min(frame, referenceFrames - 1) });
    changeSource(current.id, { frame });
  });
}

export function stepFrames(by: number): Promise<void> {
  usePlayback.setState({ playing: false });
  return showFrame(currentFrame() + by);
}

export const togglePlaying = (): void => usePlayback.setState(({ playing }) => ({ playing: !playing }));
