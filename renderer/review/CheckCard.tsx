import { Check, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import type { ShownCheck } from '../../app/model/workspace.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Keys } from '../ui/Keys.tsx';
import { entryNamed, useChecks } from './checks.ts';
import { departsFrom } from './comparison.ts';
import { resetToCheck } from './opening.ts';
import { StatusIcon } from './Status.tsx';

/** The shown check's own result, whatever the user is trying out on it, and what can be done about it. */
export function CheckCard({ shown, comparison }: { shown: ShownCheck; comparison: Comparison | undefined }): ReactNode {
  const { name } = shown.check;
  const result = useChecks((checks) => entryNamed(checks, name)?.result);
  const lone = result?.status === 'new' || result?.status === 'missing';
  const departs = comparison ? departsFrom(shown, comparison) : result && !lone;
  return (
    <section className="check-card" aria-label="Check">
      <h3>
        <StatusIcon status={result?.status} />
        <span>{name}</span>
      </h3>
      {lone && <p className="hint">{result.reasons.join(' ')}</p>}
      <div className="buttons">
        {result?.status === 'missing' ? (
          <CommandButton id="prune" icon={Trash2}>
            Delete the baseline
          </CommandButton>
        ) : (
          <CommandButton id="approve" icon={Check} aria-label="Approve" primary>
            Approve <Keys keys="KeyA" />
          </CommandButton>
        )}
        <CommandButton id="next-failure" aria-label="Next failure">
          Next failure <Keys keys="KeyJ" />
        </CommandButton>
      </div>
      {departs && (
        <div className="remark" role="note">
          <p>You have changed the comparison below.{result && ` The check itself ${result.status}.`}</p>
          <Button onClick={resetToCheck}>Reset</Button>
        </div>
      )}
    </section>
  );
}
