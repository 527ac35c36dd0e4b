// What the verdict on screen has found, and moving about in it.

import { create } from 'zustand';
import type { Verdict } from '../../app/model/checks/verdict.ts';
import type { Explanation } from '../../app/model/corrections.ts';
import { showFrame as showFileFrame } from '../parts/frames.ts';
import { stageOf } from '../parts/stages.ts';
import { dropCorrection } from '../state/comparing.ts';
import { edit, shownCheckOf, useDocument } from '../state/document.ts';
import { setCheckFrame } from '../state/frames.ts';
import { comparisonOf } from '../state/recipes.ts';
import { goToRect } from '../state/view/navigate.ts';
import { judgedComparisonOf } from './comparison.ts';
import { correctionOf, toggleCorrection } from './correction.ts';

interface Findings {
  /** Absent while it is being worked out. */
  verdict?: Verdict | undefined;
  explanations?: Explanation[] | undefined;
  /** The index of the region that the user last went to. */
  region?: number | undefined;
}

export const useFindings = create<Findings>()(() => ({}));

export const shownFrame = (document = useDocument.getState()): number =>
  comparisonOf(document)?.actual.source.frame ?? 0;

export async function showFrame(frame: number): Promise<void> {
  if (!shownCheckOf(useDocument.getState())) return showFileFrame(frame);
  edit((document) => setCheckFrame(document, frame));
}

/** Regions and explanations are of a sequence's worst frame. */
async function showWorstFrame(): Promise<void> {
  const worst = useFindings.getState().verdict?.sequence?.worst;
  if (worst !== undefined && worst !== shownFrame()) await showFrame(worst);
}

export async function goToRegion(index: number): Promise<void> {
  const region = useFindings.getState().verdict?.regions[index];
  const actual = judgedComparisonOf(useDocument.getState())?.actual;
  if (!region || !actual) return;
  useFindings.setState({ region: index });
  await showWorstFrame();
  const { x, y, width, height } = region;
  goToRect((await stageOf(actual)).placement, { x, y, width, height });
}

export function stepRegions(by: 1 | -1): Promise<void> {
  const { verdict, region = by > 0 ? -1 : 0 } = useFindings.getState();
  const count = verdict?.regions.length ?? 1;
  return goToRegion((region + by + count) % count);
}

export async function showCorrected(explanation: Explanation): Promise<void> {
  const errors = useFindings.getState().verdict?.channels.map(({ maxAbs }) => maxAbs ?? 0) ?? [];
  toggleCorrection(explanation, Math.max(0, ...errors));
  if (correctionOf(useDocument.getState())) await showWorstFrame();
}

/** To the likeliest explanation's corrected pair, and back from any. */
export async function toggleCorrected(): Promise<void> {
  const [likeliest] = useFindings.getState().explanations ?? [];
  if (correctionOf(useDocument.getState())) edit(dropCorrection);
  else if (likeliest) await showCorrected(likeliest);
}
