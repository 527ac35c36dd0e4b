import type { ReactNode } from 'react';
import { FILTERS } from '../../../app/model/filters.ts';
import { extentOf, type Pair, perAxis } from '../../../app/model/geometry.ts';
import { MAX_SIDE } from '../../../app/model/limits.ts';
import { stepSchemas } from '../../../app/model/steps.ts';
import { useViewing } from '../../state/viewing.ts';
import { binder } from '../../ui/binder.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { Row } from '../../ui/Row.tsx';
import { Section } from '../../ui/Section.tsx';
import { Select } from '../../ui/Select.tsx';
import { Slider } from '../../ui/Slider.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from './editor.ts';
import { AXES, RectRow, ShiftSliders, withAxis } from './fields.tsx';
import { GeneratedEditor } from './GeneratedEditor.tsx';

const DEFAULT_LOBES = 16;
const [factorSchema] = stepSchemas.resize.shape.factor.unwrap().unwrap().def.items;
const FACTOR_LIMITS = [factorSchema.minValue, factorSchema.maxValue] as Pair;

function Factors({ step, change, before }: EditorProps<'resize'>): ReactNode {
  const { size } = step;
  const factor =
    step.factor ?? perAxis((axis) => (size && before ? extentOf(size, axis) / extentOf(before.image, axis) : 1));
  const locked = useViewing(({ sameFactor }) => sameFactor === true) && factor[0] === factor[1];
  const setLocked = (sameFactor: boolean): void => {
    if (sameFactor && factor[0] !== factor[1]) change({ factor: [factor[0], factor[0]] });
    useViewing.setState({ sameFactor });
  };
  const set = (axis: number, value: number): void => {
    const both: Pair = [value, value];
    change({ factor: locked ? both : withAxis(factor, axis, value) });
  };
  return (
    <>
      {AXES.map((axis) => (
        <Slider
          key={axis}
          label={axis ? 'Factor y' : 'Factor x'}
          logarithmic
          value={factor[axis]}
          range={[1 / 8, 8]}
          limits={FACTOR_LIMITS}
          step={0.01}
          onChange={(value) => set(axis, value)}
          onReset={factor[axis] !== 1 && (() => set(axis, 1))}
        />
      ))}
      <Switch label="Same factor on both axes" value={locked} onChange={setLocked} />
    </>
  );
}

function SizeFields({ step, change, after }: EditorProps<'resize'>): ReactNode {
  const { width = 1, height = 1 } = step.size ?? after?.image ?? {};
  const size = { width, height };
  return (
    <>
      <Row label="Size" hint="The extent of the result">
        {(['width', 'height'] as const).map((side) => (
          <NumberField
            key={side}
            label={`Result ${side}`}
            integer
            limits={[1, MAX_SIDE]}
            placeholder={String(size[side])}
            value={step.size?.[side]}
            onChange={(value) => change({ size: { ...size, [side]: value }, ...(!step.size && { factor: undefined }) })}
            onClear={() => change({ size: undefined })}
          />
        ))}
      </Row>
      {step.size && (
        <Switch
          label="Scale to fill the size"
          value={!step.factor}
          onChange={(fill) => change({ factor: fill ? undefined : [1, 1] })}
        />
      )}
    </>
  );
}

export function ResizeEditor(props: EditorProps<'resize'>): ReactNode {
  const { step, change, before, after } = props;
  const bind = binder(step, change);
  return (
    <>
      <Factors {...props} />
      <ShiftSliders {...bind('shift')} />
      <Select label="Filter" options={FILTERS} {...bind('filter')} />
      {step.filter === 'sinc' && (
        <Slider
          label="Lobes"
          integer
          range={[2, 64]}
          step={1}
          {...bind('lobes')}
          onReset={step.lobes !== DEFAULT_LOBES && (() => change({ lobes: DEFAULT_LOBES }))}
        />
      )}
      <Switch label="Antialias" hint="Widen the filter when shrinking" {...bind('antialias')} />
      <GeneratedEditor {...props} only="match" />
      <Section minor closed title="Size, regions and edges">
        <SizeFields {...props} />
        <RectRow name="Source ROI" within={before} {...bind('srcRoi')} onClear={() => change({ srcRoi: undefined })} />
        <RectRow name="Result ROI" within={after} {...bind('dstRoi')} onClear={() => change({ dstRoi: undefined })} />
        <Row label="Fill" hint="The value of unwritten pixels, which are hatched">
          <NumberField label="Fill" placeholder="Black" {...bind('fill')} onClear={() => change({ fill: undefined })} />
        </Row>
        <Switch
          label="Extend the edge"
          hint="Repeat the edge instead of leaving pixels unwritten"
          {...bind('extend')}
        />
        <Switch label="Ignore alpha" {...bind('ignoreAlpha')} />
      </Section>
    </>
  );
}

export function TextureEditor({ step, change }: EditorProps<'texture'>): ReactNode {
  const bind = binder(step, change);
  const half = step.centre ? ' + 0.5f' : '';
  return (
    <>
      <code className="formula">{`tex2D(x + dx${half}, y + dy${half})`}</code>
      <ShiftSliders names={['dx', 'dy']} {...bind('shift')} />
      <Switch label="Add the half texel" {...bind('centre')} />
      <p className="hint">
        A texel's centre is at x + 0.5. Without the half, even a fetch at zero offset averages four texels. A positive
        dx moves the picture left: the opposite of a resize's shift.
      </p>
    </>
  );
}
