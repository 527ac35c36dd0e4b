// A verdict in a few words.
import type { CheckResult } from '../../app/model/checks/results.ts';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import { counted, type Verdict } from '../../app/model/checks/verdict.ts';
import { formatCount, formatShare } from '../ui/format.ts';

/** Below this share, a count says more than a percentage. */
const FEW = 0.001;

export function failureGist({ mismatch, pixels, sequence }: Verdict): string {
  const [changed, { compared }] = [pixels.changed + pixels.shifted, pixels];
  if (mismatch) return `${mismatch.charAt(0).toUpperCase()}${mismatch.slice(1)} differs`;
  if (compared === 0) return 'No pixel is compared';
  if (sequence)
    return `${sequence.frames.filter(({ pass }) => !pass).length} of ${counted(sequence.frames.length, 'frame')}`;
  if (changed === 0) return 'Over a limit';
  return `${changed < FEW * compared ? `${formatCount(changed)} px` : formatShare(changed, compared)} changed`;
}

const isNarrowed = ({ mask, options }: Comparison): boolean =>
  (mask ?? options.roi ?? options.ignore?.[0] ?? options.channel ?? (options.ignoreAlpha || undefined)) !== undefined;

/** A pass says how far it goes. */
export function passGist({ severity, sequence }: Verdict, comparison: Comparison): string {
  const { frame } = comparison.actual.source;
  const extent = sequence ? `All ${sequence.frames.length} frames: ` : frame === undefined ? '' : `Frame ${frame}: `;
  const finding = severity > 0 ? 'within the tolerance' : isNarrowed(comparison) ? 'equal where it counts' : 'equal';
  return extent + finding;
}

/** For the list. Files that passed without a verdict are the same bytes. */
export function resultGist(result: CheckResult, approved: boolean): string {
  const { status, severity, verdict } = result;
  if (status === 'new' || status === 'missing') return status === 'new' ? 'New' : 'Missing';
  if (status === 'failed') return verdict ? failureGist(verdict) : 'Cannot be checked';
  if (approved) return 'Approved';
  if (severity > 0) return 'Within tolerance';
  if (verdict && isNarrowed(result)) return 'Equal where it counts';
  return verdict?.notes.some(({ code }) => code === 'differs') ? 'Equal in value' : 'Equal';
}
