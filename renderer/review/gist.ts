// A verdict in a few words.
import type { CheckResult } from '../../app/model/checks/results.ts';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import { SEVERITY, type Verdict } from '../../app/model/checks/verdict.ts';
import { formatCount, formatShare } from '../ui/format.ts';

/** Below this share, a count says more than a percentage. */
const FEW = 0.001;

/** "The sample type differs: u8 against…" gives "Sample type differs". */
function subjectOf(reason = ''): string {
  const subject = reason.replace(/^The |:.*|\.$/g, '');
  return subject.charAt(0).toUpperCase() + subject.slice(1);
}

export function failureGist({ severity, reasons, pixels, sequence }: Verdict): string {
  const [changed, { compared }] = [pixels.changed + pixels.shifted, pixels];
  if (severity === SEVERITY.mismatch && (sequence?.frames.length ?? 1) === 1) return subjectOf(reasons[0]);
  if (sequence) {
    const failed = sequence.frames.filter(({ pass }) => !pass).length;
    return failed > 0 ? `${failed} of ${sequence.frames.length} frames` : subjectOf(reasons[0]);
  }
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
  return verdict && isNarrowed(result) ? 'Equal where it counts' : 'Equal';
}
