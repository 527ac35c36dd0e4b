import { type ReactNode, useState } from 'react';
import { counted } from '../../app/model/checks/verdict.ts';
import { messageOf } from '../../app/model/errors.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { shortName, sourceName } from '../../app/model/source.ts';
import { request } from '../host/bridge.ts';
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
  const [error, setError] = useState<string>();
  if (!comparison) return null;

  const save = async (): Promise<void> => {
    if (!name.trim()) return;
    try {
      const suite = await request('saveCheck', { name: name.trim(), comparison });
      if (suite === null) return;
      notify(`Added ${name.trim()} to ${suite}.`);
      onClose();
    } catch (failure) {
      setError(messageOf(failure));
    }
  };
  return (
    <Dialog title="Save as a check" className="save-check" onClose={onClose}>
      <Row label="Name">
        <input
          className="field check-name"
          aria-label="Name"
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && save()}
        />
      </Row>
      <dl className="facts">
        <Side name="Actual" recipe={comparison.actual} />
        <Side name="Baseline" recipe={comparison.reference} />
        {comparison.mask && <Side name="Mask" recipe={comparison.mask} />}
      </dl>
      <div className="section-body">
        <ToleranceFields comparison={comparison} />
      </div>
      {error && (
        <p className="warning" role="alert">
          {error}
        </p>
      )}
      <div className="dialog-buttons">
        <Button onClick={onClose}>Cancel</Button>
        <Button primary disabled={!name.trim()} onClick={save}>
          Add to a suite…
        </Button>
      </div>
    </Dialog>
  );
}
