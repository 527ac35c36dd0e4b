// Stepping and playing the frames of the current file, and of the reference with it.

import { clamp } from '../../app/model/geometry.ts';
import type { FileInfo } from '../../app/model/image.ts';
import { useDocument } from '../state/document.ts';
import { currentFile, currentFileOf, fileOf } from '../state/files.ts';
import { frameOf, showFrames } from '../state/frames.ts';
import { asStored } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import { stageOf } from './stages.ts';

const DEFAULT_RATE = 25;

/** Such as `30000:1001`. */
export function frameRateOf({ tags }: FileInfo): number {
  const [frames = 0, seconds = 1] = (tags['frame rate'] ?? '').split(/[:/]/).map(Number);
  return Number.isFinite(frames / seconds) && frames > 0 ? frames / seconds : DEFAULT_RATE;
}

/** A reference that is a sequence follows as far as it goes. */
export async function showFrame(wanted: number): Promise<void> {
  const document = useDocument.getState();
  const [current, reference] = [currentFileOf(document), fileOf(document, document.reference)];
  if (!current) return;
  const frame = clamp(wanted, 0, useSession.getState().frameCount - 1);
  const stage = reference && (await stageOf(asStored(reference)).catch(() => undefined));
  const last = (stage?.image.file?.frames ?? 1) - 1;
  showFrames({ ...(reference && last > 0 && { [reference.id]: Math.min(frame, last) }), [current.id]: frame });
}

export function stepFrames(by: number): Promise<void> {
  useSession.setState({ playing: false });
  const file = currentFile();
  return showFrame((file ? frameOf(useDocument.getState(), file) : 0) + by);
}

export const togglePlaying = (): void => useSession.setState(({ playing }) => ({ playing: !playing }));
