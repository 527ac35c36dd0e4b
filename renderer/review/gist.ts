// A verdict in a few words.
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

export function failureGist({ severity, reasons, pixels: { changed, compared }, sequence }: Verdict): string {
  if (severity === SEVERITY.mismatch && (sequence?.frames.length ?? 1) === 1) return subjectOf(reasons[0]);
  if (sequence) {
    const failed = sequence.frames.filter(({ pass }) => !pass).length;
    return failed > 0 ? `${failed} of ${sequence.frames.length} frames` : subjectOf(reasons[0]);
  }
  if (changed === 0) return 'Over a limit';
  return `${changed < FEW * compared ? `${formatCount(changed)} px` : formatShare(changed, compared)} changed`;
}

/** A pass says how far it goes. */
export function passGist({ severity, sequence }: Verdict, { actual, mask, options }: Comparison): string {
  const { frame } = actual.source;
  const extent = sequence ? `All ${sequence.frames.length} frames: ` : frame === undefined ? '' : `Frame ${frame}: `;
  const narrowed = mask ?? options.roi ?? options.ignore ?? options.channel ?? options.ignoreAlpha;
  const finding = severity > 0 ? 'within the tolerance' : narrowed === undefined ? 'equal' : 'equal where it counts';
  return extent + finding;
}
