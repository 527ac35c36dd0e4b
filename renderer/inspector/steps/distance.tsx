import type { ReactNode } from 'react';
import { distinctly } from '../../../app/model/figures.ts';
import { sampleTypeOf } from '../../../app/model/image.ts';
import { MAX_SIDE } from '../../../app/model/limits.ts';
import { withSteps } from '../../../app/model/recipe.ts';
import { isFloat } from '../../../app/model/samples.ts';
import type { SplitOptions } from '../../../app/model/steps/thresholds.ts';
import { step as makeStep } from '../../../app/model/steps.ts';
import { planeName } from '../../parts/channels.ts';
import { useQuery } from '../../parts/tasks.ts';
import { binder } from '../../ui/binder.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { Row } from '../../ui/Row.tsx';
import { Section } from '../../ui/Section.tsx';
import { Segmented } from '../../ui/Segmented.tsx';
import { Select } from '../../ui/Select.tsx';
import { Slider, stepFor, UNLIMITED } from '../../ui/Slider.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from './editor.ts';
import { planeChoices, ShiftSliders } from './fields.tsx';

const SIGNS = { inside: 'Positive inside', outside: 'Positive outside', none: 'Unsigned' };

type SidesProps = Pick<EditorProps<'mask'>, 'input' | 'before'> & {
  step: SplitOptions;
  change(settings: Partial<SplitOptions>): void;
};

export function SplitEditor({ step, change, input, before }: SidesProps): ReactNode {
  const { plane, threshold, invert } = step;
  // Asked of a mask, because that reports its threshold even where one side is empty.
  const automatic = makeStep('mask', { plane, threshold: threshold === 'otsu' ? threshold : undefined });
  const found = useQuery('describe', input && { recipe: withSteps(input, automatic), measured: true }).value?.threshold;
  const range = found?.range ?? [0, 1];
  const value = typeof threshold === 'number' ? threshold : (found?.value ?? 0);
  const format = distinctly([...range, value], 7);
  const whole = before && !isFloat(sampleTypeOf(before.image));
  return (
    <>
      <Select<string>
        label="Plane"
        options={planeChoices(before)}
        name={planeName}
        unset="Luma"
        value={plane}
        onChange={(name) => change({ plane: name })}
      />
      <Slider
        label="Threshold"
        hint="Samples at or above it are inside"
        value={value}
        range={range}
        limits={UNLIMITED}
        step={whole ? 0.5 : stepFor(range)}
        onChange={(chosen) => change({ threshold: chosen })}
        onReset={threshold !== undefined && (() => change({ threshold: undefined }))}
      />
      <Row label="Chosen by">
        <Segmented
          label="Threshold chosen by"
          options={['middle', 'otsu', 'hand']}
          value={typeof threshold === 'number' ? 'hand' : (threshold ?? 'middle')}
          onChange={(way) => change({ threshold: way === 'hand' ? value : way === 'otsu' ? way : undefined })}
        />
      </Row>
      {found && (
        <p className="hint">
          Values run from {format(range[0])} to {format(range[1])}. Inside is {invert ? 'under' : 'at or above'}{' '}
          {format(value)}.
        </p>
      )}
      <Switch label="Invert" value={invert} onChange={(on) => change({ invert: on })} />
    </>
  );
}

export function DistanceEditor(props: EditorProps<'distance'>): ReactNode {
  const { step, change, before } = props;
  const aspect = before ? before.image.height / before.image.width : 1;
  const bind = binder(step, change);
  return (
    <>
      <SplitEditor {...props} />
      <Select label="Sign" options={['inside', 'outside', 'none']} name={(sign) => SIGNS[sign]} {...bind('sign')} />
      <Switch label="Sub-pixel edges" hint="Treat grey edges as coverage" {...bind('subpixel')} />
      <Section minor closed title="Shift and output">
        <ShiftSliders {...bind('shift')} />
        <Select label="Type" options={['f32', 'f64']} {...bind('type')} />
        <Row label="Texture width" hint="Distances, the shift and the spread are then in the texture's pixels">
          <NumberField
            label="Texture width"
            placeholder="As the mask"
            integer
            limits={[1, MAX_SIDE]}
            value={step.size?.width}
            onChange={(width) => change({ size: { width, height: Math.max(Math.round(width * aspect), 1) } })}
            onClear={() => change({ size: undefined })}
          />
        </Row>
        <Row label="8-bit spread" hint="Give 8 bits, with this many pixels from 127.5 to 0 and to 255">
          <NumberField
            label="8-bit spread"
            placeholder="Keep floats"
            limits={[0.001, Infinity]}
            {...bind('spread')}
            onClear={() => change({ spread: undefined })}
          />
        </Row>
        <Switch label="Allow an empty side" hint="Give an infinite field instead of an error" {...bind('allowEmpty')} />
      </Section>
    </>
  );
}
