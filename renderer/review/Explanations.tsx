import { type ReactNode, useLayoutEffect } from 'react';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import type { Verdict } from '../../app/model/checks/verdict.ts';
import type { Explanation } from '../../app/model/corrections.ts';
import { Answer } from '../parts/Answer.tsx';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { runCommand } from '../parts/commands/command.ts';
import { useQuery } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { Button } from '../ui/Button.tsx';
import { explainingOf } from './comparison.ts';
import { correctionOf } from './correction.ts';
import { showCorrected, useFindings } from './findings.ts';
import { judgedLayerOf } from './Layers.tsx';

function Card({ explanation, showing }: { explanation: Explanation; showing: boolean }): ReactNode {
  return (
    <li className="explanation" aria-current={showing} data-cause={explanation.cause}>
      <p>{explanation.summary}</p>
      <Button onClick={() => runCommand({ run: () => showCorrected(explanation) })}>
        {showing ? 'Back to the pair as it is' : 'Show the corrected pair'}
      </Button>
    </li>
  );
}

/** Asked apart from the verdict, which then need not wait for them; nor need they change with a tolerance. */
export function Explanations({
  comparison,
  verdict,
}: {
  comparison: Comparison;
  verdict: Verdict | undefined;
}): ReactNode {
  const differs = verdict?.channels.some(({ differing }) => differing > 0);
  const question = differs
    ? explainingOf(comparison, verdict?.sequence?.worst, judgedLayerOf(comparison, verdict))
    : undefined;
  const task = useQuery('compare', question, { settled: true });
  const explanations = task.busy ? undefined : task.value?.explanations;
  const correction = useDocument(correctionOf);
  useLayoutEffect(() => {
    useFindings.setState({ explanations });
    return () => useFindings.setState({ explanations: undefined });
  }, [explanations]);

  const isListed = explanations?.some(({ cause }) => cause === correction);
  return (
    <>
      {differs && (
        <Answer task={{ ...task, value: explanations }}>
          {(found) =>
            found.length === 0 ? (
              <p className="hint">None of the usual mistakes explains the difference.</p>
            ) : (
              <ul className="explanations" aria-label="Explanations">
                {found.map((each) => (
                  <Card key={each.cause} explanation={each} showing={each.cause === correction} />
                ))}
              </ul>
            )
          }
        </Answer>
      )}
      {task.busy && <p className="hint">Looking for a cause…</p>}
      {correction && (
        <div className="remark" role="note">
          <p>Panes and norms show the corrected pair. The verdict stays that of the files as they are.</p>
          {!isListed && <CommandButton id="corrected">Back</CommandButton>}
        </div>
      )}
    </>
  );
}
