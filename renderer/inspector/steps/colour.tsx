import type { ReactNode } from 'react';
import {
  DEFAULT_CODING,
  MATRICES,
  RANGES,
  SITINGS,
  SUBSAMPLINGS,
  subsamplingName,
  triple,
  type YcbcrCoding,
} from '../../../app/model/colour.ts';
import { channelLabel, subsamplingOf, YCBCR } from '../../../app/model/image.ts';
import { CODING_FACTS, isGuessed } from '../../../app/model/meaning.ts';
import type { Stage } from '../../state/stages.ts';
import { binder } from '../../ui/binder.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { label } from '../../ui/names.ts';
import { Row } from '../../ui/Row.tsx';
import { Section } from '../../ui/Section.tsx';
import { Select } from '../../ui/Select.tsx';
import { RoundTrip } from '../RoundTrip.tsx';
import type { EditorProps } from './editor.ts';
import { DEPTHS, depthName } from './fields.tsx';
import { GeneratedEditor } from './GeneratedEditor.tsx';

/** What applies where a setting is left alone, and where that comes from. */
export function codingLabel(stage: Stage | undefined, key: keyof YcbcrCoding): string {
  const meaning = stage?.image.meaning;
  if (meaning?.model !== 'ycbcr') return `${label(DEFAULT_CODING[key])} (default)`;
  return `${label(meaning[key])} (${isGuessed(meaning, key) ? 'assumed' : 'as stored'})`;
}

interface CodingProps {
  before: Stage | undefined;
  step: { [Key in keyof YcbcrCoding]?: YcbcrCoding[Key] | undefined };
  change(settings: CodingProps['step']): void;
}

function Coding({ before, step, change }: CodingProps): ReactNode {
  const bind = binder(step, change);
  return (
    <>
      <Select label="Matrix" options={MATRICES} unset={codingLabel(before, 'matrix')} {...bind('matrix')} />
      <Select label="Range" options={RANGES} unset={codingLabel(before, 'range')} {...bind('range')} />
      <Select label="Siting" options={SITINGS} unset={codingLabel(before, 'siting')} {...bind('siting')} />
    </>
  );
}

function Pitches({ step, change, after }: EditorProps<'ycbcr'>): ReactNode {
  function set(plane: number, pitch: number | null): void {
    const pitches = triple((index) => (index === plane ? pitch : (step.pitches?.[index] ?? null)));
    change({ pitches: pitches.some((each) => each !== null) ? pitches : undefined });
  }
  return (
    <Row label="Pitches" hint="Bytes per row of Y, Cb and Cr">
      {YCBCR.map((name, index) => (
        <NumberField
          key={name}
          label={`Pitch of ${channelLabel(name)}`}
          integer
          limits={[0, 2 ** 24]}
          placeholder={String(after?.image.planes[index]?.pitch ?? '')}
          value={step.pitches?.[index] ?? undefined}
          onChange={(pitch) => set(index, pitch)}
          onClear={() => set(index, null)}
        />
      ))}
    </Row>
  );
}

export function YcbcrEditor(props: EditorProps<'ycbcr'>): ReactNode {
  const { step, change, before, input } = props;
  const bind = binder(step, change);
  const stored = before?.image.meaning.model === 'ycbcr' && subsamplingOf(before.image);
  const subsampling = stored ? `${label(subsamplingName(stored) ?? stored.join('×'))} (as stored)` : '4:2:0 (default)';
  return (
    <>
      <Coding {...props} />
      <Select label="Subsampling" options={SUBSAMPLINGS} unset={subsampling} {...bind('subsampling')} />
      <GeneratedEditor {...props} only="match" />
      <Section minor closed title="Storage">
        <Select label="Depth" options={DEPTHS} name={depthName} unset="As the input" {...bind('depth')} />
        <Pitches {...props} />
      </Section>
      <Section minor title="What the round trip loses">
        <RoundTrip input={input} step={step} />
      </Section>
    </>
  );
}

export function AssumeEditor(props: EditorProps<'assume'>): ReactNode {
  const { step, before } = props;
  const model = before?.image.meaning.model;
  return (
    <>
      {(model === 'ycbcr' || CODING_FACTS.some((fact) => step[fact])) && <Coding {...props} />}
      {(model === 'rgb' || step.order) && <GeneratedEditor {...props} only="order" />}
    </>
  );
}
