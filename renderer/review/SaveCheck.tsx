import { type ReactNode, useState } from 'react';
import { counted } from '../../app/model/checks/verdict.ts';
import { type Problem, problemOf } from '../../app/model/errors.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { shortName, sourceName } from '../../app/model/source.ts';
import { request } from '../host/bridge.ts';
import { setScope } from '../state/comparing.ts';
import { useDocument } from '../state/document.ts';
import { notify } from '../state/session.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Row } from '../ui/Row.tsx';
import { judgedComparisonOf } from './comparison.ts';
import { ToleranceFields } from './Tolerance.tsx';

function Side({ name, recipe: { source, steps } }: { name: string; recipe: Recipe }): ReactNode {
  const parts = [
    shortName(source),
    ...(source.frame === undefined ? [] : [`frame ${source.frame}`]),
    ...(steps.length === 0 ? [] : [`after ${counted(steps.length, 'step')}`]),
  ];
  return (
    <div title={sourceName(source)}>
      <dt>{name}</dt>
      <dd>{parts.join(', ')}</dd>
    </div>
  );
}

/** Adds the comparison that the verdict is about to a suite, new or old. */
export function SaveCheck({ onClose }: { onClose(): void }): ReactNode {
  const comparison = judgedComparisonOf(useDocument());
  const [name, setName] = useState(() => (comparison ? shortName(comparison.actual.source) : ''));
  // It reaches the document only with the check, so that Cancel changes nothing.
  const [tolerance, setTolerance] = useState(comparison?.options.tolerance);
  const [problem, setProblem] = useState<Problem>();
  if (!comparison) return null;

  const save = async (as: string, again = false): Promise<void> => {
    if (!as) return;
    try {
      const options = { ...comparison.options, tolerance };
      const suite = await request('saveCheck', { name: as, comparison: { ...comparison, options }, again });
      if (suite === null) return;
      setScope({ tolerance });
      notify(`Added ${as} to ${suite}.`);
      onClose();
    } catch (failure) {
      setProblem(problemOf(failure));
    }
  };
  const typed = name.trim();
  const taken = problem?.code === 'duplicate-check' ? problem.facts : undefined;
  const other = taken && (typed === taken.name ? taken.free : typed);
  return (
    <Dialog title="Save as a check" className="save-check" onClose={onClose}>
      <Row label="Name">
        <input
          className="field check-name"
          aria-label="Name"
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && save(typed)}
        />
      </Row>
      <dl className="facts">
        <Side name="Actual" recipe={comparison.actual} />
        <Side name="Baseline" recipe={comparison.reference} />
        {comparison.mask && <Side name="Mask" recipe={comparison.mask} />}
      </dl>
      <div className="section-body">
        <ToleranceFields tolerance={tolerance} reference={comparison.reference} onChange={setTolerance} />
      </div>
      {problem && (
        <p className="warning" role="alert">
          {problem.text}
        </p>
      )}
      {other && <Button onClick={() => save(other, true)}>Add it there as “{other}”</Button>}
      <div className="dialog-buttons">
        <Button onClick={onClose}>Cancel</Button>
        <Button primary disabled={!typed} onClick={() => save(typed)}>
          Add to a suite…
        </Button>
      </div>
    </Dialog>
  );
}
