// Controls of the steps that undo, or repeat, the usual mistakes.

import type { ReactNode } from 'react';
import { MATRICES } from '../../../app/model/colour.ts';
import { FILTERS } from '../../../app/model/filters.ts';
import { channelLabel } from '../../../app/model/image.ts';
import { MAX_SIDE } from '../../../app/model/limits.ts';
import { CURVES } from '../../../app/model/transfer.ts';
import { binder } from '../../ui/binder.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { Row } from '../../ui/Row.tsx';
import { Select } from '../../ui/Select.tsx';
import { Slider } from '../../ui/Slider.tsx';
import type { EditorProps } from './editor.ts';
import { ShiftSliders } from './fields.tsx';

const DEFAULT_GAMMA = 2.2;

export function FlipEditor({ step, change }: EditorProps<'flip'>): ReactNode {
  return <Select label="Direction" options={['horizontal', 'vertical', 'both']} {...binder(step, change)('axis')} />;
}

export function MixEditor({ step: { channels }, change }: EditorProps<'mix'>): ReactNode {
  return channels.map((channel, index) => {
    const { name, from, gains, offset } = channel;
    const set = (part: Partial<typeof channel>): void =>
      change({ channels: channels.with(index, { ...channel, ...part }) });
    return (
      <div key={name} className="rect-fields">
        <b>{channelLabel(name)}</b>
        {from.map((source, term) => (
          <span key={source} data-prefix={channelLabel(source)}>
            <NumberField
              label={`Gain of ${channelLabel(source)} in ${channelLabel(name)}`}
              step={0.01}
              value={gains[term]}
              onChange={(gain) => set({ gains: gains.with(term, gain) })}
            />
          </span>
        ))}
        <span data-prefix="+">
          <NumberField
            label={`Offset of ${channelLabel(name)}`}
            value={offset}
            onChange={(value) => set({ offset: value })}
          />
        </span>
      </div>
    );
  });
}

export function TransferEditor({ step, change }: EditorProps<'transfer'>): ReactNode {
  const { curve } = step;
  return (
    <>
      <Select
        label="Curve"
        options={[...CURVES, 'gamma']}
        value={typeof curve === 'number' ? 'gamma' : curve}
        onChange={(chosen: (typeof CURVES)[number] | 'gamma') =>
          change({ curve: chosen === 'gamma' ? DEFAULT_GAMMA : chosen })
        }
      />
      {typeof curve === 'number' && (
        <Slider
          label="Exponent"
          range={[0.2, 4]}
          limits={[0.01, 100]}
          step={0.01}
          value={curve}
          onChange={(gamma) => change({ curve: gamma })}
          onReset={curve !== DEFAULT_GAMMA && (() => change({ curve: DEFAULT_GAMMA }))}
        />
      )}
      <Select
        label="Direction"
        options={['decode', 'encode']}
        name={(direction) => (direction === 'decode' ? 'To linear light' : 'From linear light')}
        {...binder(step, change)('direction')}
      />
    </>
  );
}

export function ShearEditor({ step, change }: EditorProps<'shear'>): ReactNode {
  return (
    <Row label="Slope" hint="The pixels that each row moves right of the one above">
      <NumberField label="Slope" integer limits={[-MAX_SIDE, MAX_SIDE]} {...binder(step, change)('slope')} />
    </Row>
  );
}

export function RepitchEditor({ step, change }: EditorProps<'repitch'>): ReactNode {
  return (
    <Row label="Padding" hint="The samples to skip after each row">
      <NumberField label="Padding" integer limits={[0, 4 * MAX_SIDE]} {...binder(step, change)('padding')} />
    </Row>
  );
}

export function ShiftChromaEditor({ step, change }: EditorProps<'shiftChroma'>): ReactNode {
  const bind = binder(step, change);
  return (
    <>
      <ShiftSliders {...bind('shift')} />
      <Select label="Filter" options={FILTERS} {...bind('filter')} />
      <Select label="Matrix" hint="Defines the luma of an RGB input" options={MATRICES} {...bind('matrix')} />
    </>
  );
}
