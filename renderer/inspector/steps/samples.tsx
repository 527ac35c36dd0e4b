import type { ReactNode } from 'react';
import { isFloat, SAMPLE_TYPES } from '../../../app/model/samples.ts';
import { differencePaneOf, setSigned } from '../../state/comparing.ts';
import { useDocument } from '../../state/document.ts';
import { binder } from '../../ui/binder.ts';
import { Select } from '../../ui/Select.tsx';
import { Slider, UNLIMITED } from '../../ui/Slider.tsx';
import { Switch } from '../../ui/Switch.tsx';
import { OperandSelect } from '../OperandSelect.tsx';
import type { EditorProps } from './editor.ts';
import { depthName, USED_BITS } from './fields.tsx';

export function ConvertEditor({ step, change }: EditorProps<'convert'>): ReactNode {
  const bind = binder(step, change);
  return (
    <>
      <Select
        label="Type"
        options={SAMPLE_TYPES}
        value={step.type}
        onChange={(type) => change({ type, depth: undefined })}
      />
      {!isFloat(step.type) && (
        <Select label="Depth" options={USED_BITS} name={depthName} unset="Every bit" {...bind('depth')} />
      )}
      <Switch
        label="Rescale"
        hint="Map black to black and white to white, instead of keeping values"
        {...bind('rescale')}
      />
      <Slider
        label="Gain"
        range={[0, 4]}
        limits={UNLIMITED}
        step={0.01}
        {...bind('gain')}
        onReset={step.gain !== 1 && (() => change({ gain: 1 }))}
      />
      <Slider
        label="Offset"
        range={[-128, 128]}
        limits={UNLIMITED}
        step={0.5}
        {...bind('offset')}
        onReset={step.offset !== 0 && (() => change({ offset: 0 }))}
      />
    </>
  );
}

export function DifferenceEditor({ pane, step, change }: EditorProps<'difference'>): ReactNode {
  const bind = binder(step, change);
  const isLast = step === pane.steps.findLast((entry) => entry.step.op === 'difference')?.step;
  const setUnderComparison = useDocument(differencePaneOf)?.id === pane.id && !pane.overlay && isLast;
  return (
    <>
      <OperandSelect label="Against" pane={pane} {...bind('against')} />
      {!setUnderComparison && (
        <Switch
          label="Signed"
          value={step.signed}
          onChange={(signed) => (step === pane.steps.at(-1)?.step ? setSigned(pane.id, signed) : change({ signed }))}
        />
      )}
    </>
  );
}
