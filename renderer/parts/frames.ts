// Stepping and playing the frames of the current file, and of the reference with it.

import { clamp } from '../../app/model/geometry.ts';
import type { FileInfo } from '../../app/model/image.ts';
import { useDocument, withoutUndo } from '../state/document.ts';
import { changeSource, currentFile, fileOf } from '../state/files.ts';
import { useSession } from '../state/session.ts';
import { asStored } from './sources.ts';
import { stageOf } from './stages.ts';

const DEFAULT_RATE = 25;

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
  const frame = clamp(wanted, 0, useSession.getState().frameCount - 1);
  const first = reference && asStored({ source: { ...reference.source, frame: 0 } });
  const referenceFrames = (first && (await stageOf(first).catch(() => undefined))?.image.file?.frames) ?? 1;
  withoutUndo(() => {
    if (reference && referenceFrames > 1) changeSource(reference.id, { frame: Math.min(frame, referenceFrames - 1) });
    changeSource(current.id, { frame });
  });
}

export function stepFrames(by: number): Promise<void> {
  useSession.setState({ playing: false });
  return showFrame(currentFrame() + by);
}

export const togglePlaying = (): void => useSession.setState(({ playing }) => ({ playing: !playing }));
