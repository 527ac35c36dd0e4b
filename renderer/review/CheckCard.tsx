import { Check, Trash2 } from 'lucide-react';
import { type MouseEvent, type ReactNode, useSyncExternalStore } from 'react';
import { fileOf } from '../../app/model/checks/results.ts';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import type { ShownCheck } from '../../app/model/workspace.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { onCommandStateChange } from '../parts/commands/registry.ts';
import { useDocument } from '../state/document.ts';
import { Button } from '../ui/Button.tsx';
import { Keys } from '../ui/Keys.tsx';
import { obstacleToApproving } from './approval.ts';
import { entryNamed, useChecks } from './checks.ts';
import { departsFrom } from './comparison.ts';
import { resetToCheck } from './opening.ts';
import { baselineName } from './places.ts';
import { StatusIcon } from './Status.tsx';

const EFFECTS = { failed: 'Replaces', passed: 'Replaces', new: 'Creates', missing: 'Deletes' };
/** Longer than a desktop's double click, and too short to have looked at the next check. */
const DOUBLE_CLICK_MS = 600;
let lastClick = -Infinity;

/** The first click has brought up another check, whose baseline the second must leave alone. */
function dropSecondClick(event: MouseEvent): void {
  const { detail: clicks, timeStamp, target } = event;
  if (clicks === 0) return;
  const isSecond = timeStamp - lastClick < DOUBLE_CLICK_MS;
  if (isSecond && (target as Element).closest('[data-writes]')) event.stopPropagation();
  else lastClick = timeStamp;
}

/** The shown check's own result, whatever the user is trying out on it, and what can be done about it. */
export function CheckCard({ shown, comparison }: { shown: ShownCheck; comparison: Comparison | undefined }): ReactNode {
  const { name } = shown.check;
  const result = useChecks((checks) => entryNamed(checks, name)?.result);
  const baseline = result && fileOf(result.reference);
  const target = useDocument((document) => document.review?.target);
  const obstacle = useSyncExternalStore(onCommandStateChange, obstacleToApproving);
  const lone = result?.status === 'new' || result?.status === 'missing';
  const departs = comparison ? departsFrom(shown, comparison) : result && !lone;
  return (
    <section className="check-card" aria-label="Check">
      <h3>
        <StatusIcon status={result?.status} />
        <span>{name}</span>
      </h3>
      <div className="buttons" onClickCapture={dropSecondClick}>
        {result?.status === 'missing' ? (
          <CommandButton id="prune" data-writes icon={Trash2}>
            Delete the baseline
          </CommandButton>
        ) : (
          <CommandButton id="approve" data-writes icon={Check} aria-label="Approve" primary>
            Approve <Keys keys="KeyA" />
          </CommandButton>
        )}
        <CommandButton id="next-failure" aria-label="Next failure">
          Next failure <Keys keys="KeyJ" />
        </CommandButton>
      </div>
      <p className="hint approval" title={obstacle ?? baseline}>
        {obstacle ?? (baseline && `${EFFECTS[result?.status ?? 'failed']} ${baselineName(baseline, target)}.`)}
      </p>
      {lone && <p className="hint">{result.reasons.join(' ')}</p>}
      {departs && (
        <div className="remark" role="note">
          <p>You have changed the comparison below.{result && ` The check itself ${result.status}.`}</p>
          <Button onClick={resetToCheck}>Reset</Button>
        </div>
      )}
    </section>
  );
}
