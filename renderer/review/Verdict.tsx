import { ListPlus } from 'lucide-react';
import { Fragment, type ReactNode, useLayoutEffect } from 'react';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import { counted, type Verdict as Judgement } from '../../app/model/checks/verdict.ts';
import { formatFigure } from '../../app/model/figures.ts';
import { channelLabel } from '../../app/model/image.ts';
import { sourceId } from '../../app/model/source.ts';
import { Answer } from '../parts/Answer.tsx';
import { meansFor } from '../parts/assuming.ts';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { usePaneNotes } from '../parts/pane-notes.ts';
import { Remedies } from '../parts/Remedies.tsx';
import { type Task, useQuery } from '../parts/tasks.ts';
import { shownCheckOf, useDocument } from '../state/document.ts';
import { Section } from '../ui/Section.tsx';
import { CheckCard } from './CheckCard.tsx';
import { judgedComparisonOf } from './comparison.ts';
import { Explanations } from './Explanations.tsx';
import { useFindings } from './findings.ts';
import { failureGist, passGist } from './gist.ts';
import { Layers } from './Layers.tsx';
import { Regions } from './Regions.tsx';
import { FrameChoice, Sequence } from './Sequence.tsx';
import { StatusIcon } from './Status.tsx';
import { ToleranceSection } from './Tolerance.tsx';

/** An answer to an earlier question is never named here, not even dimmed. */
function Headline({ task, comparison }: { task: Task<Judgement>; comparison: Comparison }): ReactNode {
  const verdict = task.busy ? undefined : task.value;
  const status = verdict && (verdict.pass ? 'passed' : 'failed');
  return (
    <output className="headline" aria-label="Verdict" data-status={status}>
      <StatusIcon status={status} />
      <b>{verdict ? (verdict.pass ? 'Pass' : 'Fail') : task.busy ? 'Comparing…' : 'No verdict'}</b>{' '}
      <span>{verdict && (verdict.pass ? passGist(verdict, comparison) : failureGist(verdict))}</span>
    </output>
  );
}

function Grounds({ verdict, comparison }: { verdict: Judgement; comparison: Comparison }): ReactNode {
  const { reasons, notes, pixels, channels } = verdict;
  const underPanes = usePaneNotes().map(({ note }) => note.text);
  const excused = pixels.antialiased + pixels.imperceptible > 0;
  const ssim = channels.flatMap(({ name, ssim }) =>
    ssim === undefined ? [] : `${channelLabel(name)} ${formatFigure(ssim)}`,
  );
  return (
    <>
      {reasons.length > 0 && (
        <ul className="reasons" aria-label="Reasons">
          {reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ul>
      )}
      {ssim.length > 0 && <p className="hint">SSIM: {ssim.join(', ')}</p>}
      {excused && (
        <p className="hint">
          Not counted: {counted(pixels.antialiased, 'anti-aliased pixel')}, and {pixels.imperceptible} under the
          perceptual threshold.
        </p>
      )}
      {notes
        .filter(({ text }) => !underPanes.includes(text))
        .map((note) => (
          <Fragment key={note.text}>
            <p className="hint warning">{note.text}</p>
            <Remedies of={note} can={meansFor(comparison)} />
          </Fragment>
        ))}
    </>
  );
}

function Judged({ comparison }: { comparison: Comparison }): ReactNode {
  const task = useQuery('compare', comparison, { settled: true });
  const verdict = task.busy ? undefined : task.value;
  useLayoutEffect(() => {
    useFindings.setState({ verdict });
    return () => useFindings.setState({ verdict: undefined, region: undefined });
  }, [verdict]);
  return (
    <>
      <Section title="Verdict" aside={<CommandIcon id="save-check" icon={ListPlus} />}>
        <Headline task={task} comparison={comparison} />
        <Answer task={task}>{(value) => <Grounds verdict={value} comparison={comparison} />}</Answer>
        <Explanations comparison={comparison} verdict={task.value} />
        <Layers comparison={comparison} verdict={task.value} />
        <FrameChoice comparison={comparison} />
        {task.value && <Sequence verdict={task.value} outdated={task.busy} />}
        {task.value && <Regions verdict={task.value} outdated={task.busy} />}
      </Section>
      <ToleranceSection comparison={comparison} />
    </>
  );
}

/** Near the top of the inspector, in Compare and Review. */
export function Verdict(): ReactNode {
  const document = useDocument();
  const [comparison, shown] = [judgedComparisonOf(document), shownCheckOf(document)];
  const files = comparison && [comparison.actual, comparison.reference].map(({ source }) => sourceId(source));
  return (
    <>
      {shown && <CheckCard shown={shown} comparison={comparison} />}
      {/* Keyed, so that nothing found in other files is left on show. */}
      {comparison && <Judged key={JSON.stringify(files)} comparison={comparison} />}
    </>
  );
}
