// The controls that a step's schema gives, for all the settings that no editor of its own sees to.

import { type ReactNode, useMemo } from 'react';
import type { Pair, Rect } from '../../../app/model/geometry.ts';
import { MAX_SIDE } from '../../../app/model/limits.ts';
import { definitionOf } from '../../../app/model/recipe.ts';
import { LUMA } from '../../../app/model/steps/plane.ts';
import { planeName } from '../../parts/channels.ts';
import type { Stage } from '../../state/stages.ts';
import type { EditableStep, Settings } from '../../state/steps.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { settingName } from '../../ui/names.ts';
import { Row } from '../../ui/Row.tsx';
import { Select } from '../../ui/Select.tsx';
import { Slider, stepFor } from '../../ui/Slider.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from './editor.ts';
import { depthName, MatchNpp, planeChoices, RectRow, ShiftSliders } from './fields.tsx';
import { type Control, type Numbers, neutralValue, type Setting, settingsOf } from './form.ts';

interface SettingProps<Kind = Control> {
  name: string;
  setting: Setting;
  control: Kind;
  value: unknown;
  onChange(value: unknown): void;
  before: Stage | undefined;
}

/** Over a wider range, a track is too coarse to be of use. */
const MAX_TRACK = 256;
const A_NUMBER = 'a number';

function NumberControl({ name, setting, control, value, onChange }: SettingProps<Numbers>): ReactNode {
  const { hint, usual, unset } = setting;
  const { limits, integer } = control;
  const shared = { label: name, limits, integer, onChange };
  if (typeof value === 'number' && !unset && limits[1] - limits[0] <= MAX_TRACK) {
    const onReset = typeof usual === 'number' && value !== usual && (() => onChange(usual));
    return <Slider {...shared} {...{ hint, value, onReset }} range={limits} step={integer ? 1 : stepFor(limits)} />;
  }
  const onClear = unset ? () => onChange(undefined) : undefined;
  return (
    <Row label={name} hint={hint}>
      <NumberField {...shared} value={value as number | undefined} placeholder={unset} onClear={onClear} />
    </Row>
  );
}

function Choice({
  name,
  setting,
  control,
  value,
  onChange,
}: SettingProps<{ options: (string | number)[]; name?(option: never): string }>): ReactNode {
  const { hint, unset } = setting;
  return (
    <Select<string | number>
      label={name}
      {...{ hint, onChange }}
      options={control.options}
      name={control.name}
      unset={unset as string}
      value={value as string}
    />
  );
}

function NumberOrName(props: SettingProps<Extract<Control, { kind: 'number' }>>): ReactNode {
  const { name, control, value, onChange } = props;
  const isNumber = typeof value === 'number';
  return (
    <>
      <Choice
        {...props}
        control={{ options: [...control.names, A_NUMBER] }}
        value={isNumber ? A_NUMBER : value}
        onChange={(chosen) => onChange(chosen === A_NUMBER ? neutralValue(control, undefined) : chosen)}
      />
      {isNumber && <NumberControl {...props} name={`${name} value`} />}
    </>
  );
}

/** A field for each of the parts of a pair or a size. Clearing one clears the setting. */
function Parts({ parts, ...props }: SettingProps & { parts: [key: string | number, name: string][] }): ReactNode {
  const { name, setting, control, value, onChange, before } = props;
  const numbers: Numbers = 'limits' in control ? control : { limits: [1, MAX_SIDE], integer: true };
  const whole = value ?? neutralValue(control, before?.image);
  return parts.map(([key, part]) => (
    <NumberControl
      {...props}
      key={key}
      name={`${name} ${part}`}
      control={numbers}
      setting={{ ...setting, usual: Object(setting.usual)[key] }}
      value={Object(value)[key]}
      onChange={(number) =>
        onChange(number === undefined ? undefined : Object.assign(structuredClone(whole) as object, { [key]: number }))
      }
    />
  ));
}

function SettingControl(props: SettingProps): ReactNode {
  const { name, setting, control, value, onChange, before } = props;
  // Settings that several steps have look the same in all of them.
  if (setting.key === 'shift' && control.kind === 'pair')
    return <ShiftSliders value={value as Pair} onChange={onChange} />;
  if (setting.key === 'match' && control.kind === 'choice' && String(control.options) === 'npp')
    return <MatchNpp value={value as 'npp'} onChange={onChange} />;
  switch (control.kind) {
    case 'flag':
      return <Switch label={name} hint={setting.hint} value={Boolean(value)} onChange={onChange} />;
    case 'choice':
      return <Choice {...props} control={{ ...control, ...(setting.key === 'depth' && { name: depthName }) }} />;
    case 'channel':
      return <Choice {...props} control={{ options: [...planeChoices(before), LUMA], name: planeName }} />;
    case 'number':
      return control.names.length > 0 ? (
        <NumberOrName {...props} control={control} />
      ) : (
        <NumberControl {...props} control={control} />
      );
    case 'pair':
      return (
        <Parts
          {...props}
          parts={[
            [0, 'x'],
            [1, 'y'],
          ]}
        />
      );
    case 'size':
      return (
        <Parts
          {...props}
          parts={[
            ['width', 'width'],
            ['height', 'height'],
          ]}
        />
      );
    case 'rect':
      return (
        <RectRow
          name={name}
          within={before}
          snaps
          value={value as Rect}
          onChange={onChange}
          onClear={setting.unset ? () => onChange(undefined) : undefined}
        />
      );
  }
}

interface Props extends Pick<EditorProps<EditableStep['op']>, 'step' | 'before'> {
  change(settings: Settings): void;
  /** By key, where a setting is called otherwise. */
  names?: Partial<Record<string, string>>;
  /** The keys of settings that have controls elsewhere, or do not apply. */
  except?: readonly string[] | undefined;
  only?: string;
}

export function GeneratedEditor({ step, change, before, names, except, only }: Props): ReactNode {
  const { schema } = definitionOf(step);
  return useMemo(() => settingsOf(schema), [schema]).map((setting) => {
    const { key, control } = setting;
    const bound = { value: (step as Settings)[key], onChange: (value: unknown) => change({ [key]: value }) };
    return (
      control &&
      (only ?? key) === key &&
      !except?.includes(key) && (
        <SettingControl key={key} name={names?.[key] ?? settingName(key)} {...{ setting, control, before, ...bound }} />
      )
    );
  });
}
