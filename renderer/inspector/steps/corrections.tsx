// Controls of the steps that undo, or repeat, the usual mistakes.

import type { ReactNode } from 'react';
import { channelLabel } from '../../../app/model/image.ts';
import { CURVES } from '../../../app/model/transfer.ts';
import { binder } from '../../ui/binder.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { Select } from '../../ui/Select.tsx';
import { Slider } from '../../ui/Slider.tsx';
import type { EditorProps } from './editor.ts';

const DEFAULT_GAMMA = 2.2;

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
