// Controls that several steps share.

import { SquareDashed, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Pair, type Rect, wholeOf } from '../../../app/model/geometry.ts';
import { channelNames, RGB, YCBCR } from '../../../app/model/image.ts';
import { MAX_SIDE } from '../../../app/model/limits.ts';
import { inWholeSamples } from '../../../app/model/steps/definition.ts';
import { notify, useSession } from '../../state/session.ts';
import type { Stage } from '../../state/stages.ts';
import { rectIn } from '../../state/view/placement.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { RectFields } from '../../ui/RectFields.tsx';
import { Row } from '../../ui/Row.tsx';
import { Slider } from '../../ui/Slider.tsx';
import { Switch } from '../../ui/Switch.tsx';

interface Bound<Value> {
  value: Value;
  onChange(value: Value): void;
}

export const AXES = [0, 1] as const;
export const withAxis = (pair: Pair, axis: number, value: number): Pair => (axis ? [pair[0], value] : [value, pair[1]]);

export function ShiftSliders({
  value,
  onChange,
  names = ['Shift x', 'Shift y'],
}: Bound<Pair> & { names?: Pair<string> }): ReactNode {
  return AXES.map((axis) => (
    <Slider
      key={axis}
      label={names[axis]}
      value={value[axis]}
      range={[-2, 2]}
      limits={[-MAX_SIDE, MAX_SIDE]}
      step={0.01}
      onChange={(shift) => onChange(withAxis(value, axis, shift))}
      onReset={value[axis] !== 0 && (() => onChange(withAxis(value, axis, 0)))}
    />
  ));
}

export function MatchNpp({ value, onChange }: Bound<'npp' | undefined>): ReactNode {
  return (
    <Switch
      label="Match NPP"
      hint="Reproduce NPP's geometry and rounding"
      value={value === 'npp'}
      onChange={(on) => onChange(on ? 'npp' : undefined)}
    />
  );
}

/** A region as a part that can be cut out, which cannot start inside a chroma sample. */
export function snapped(rect: Rect, { image }: Stage): Rect {
  const whole = inWholeSamples(rect, [image]);
  if (whole.x === rect.x && whole.y === rect.y) return rect;
  notify(`The region was widened to whole chroma samples, and starts at ${whole.x}, ${whole.y}.`);
  return whole;
}

interface RectProps extends Bound<Rect> {
  name: string;
  /** The image that the rectangle lies in. */
  within: Stage | undefined;
  /** The rectangle must hold whole samples of every plane. */
  snaps?: boolean;
}

export function RectRow({
  name,
  within,
  snaps,
  value,
  onChange,
  onClear,
}: Omit<RectProps, 'value'> & { value: Rect | undefined; onClear?(): void }): ReactNode {
  const region = useSession((session) => session.region);
  const selected = region && within && rectIn(within.placement, region);
  return (
    <>
      <Row label={name}>
        <Button
          icon={SquareDashed}
          aria-label={`Set ${name}`}
          disabled={!within}
          onClick={() =>
            within && onChange(selected && snaps ? snapped(selected, within) : (selected ?? wholeOf(within.image)))
          }
        >
          {selected ? 'From the region' : value ? 'Whole image' : 'Set'}
        </Button>
        {value && onClear && <IconButton icon={X} label={`Clear ${name}`} onClick={onClear} />}
      </Row>
      {value && <RectFields label={name} value={value} onChange={onChange} />}
    </>
  );
}

/** The stored channels, then those that the engine can work out from them. */
export function planeChoices(stage: Stage | undefined): string[] {
  const derived = stage?.image.meaning.model === 'data' ? [] : [...YCBCR, ...RGB];
  return [...new Set([...(stage ? channelNames(stage.image) : []), ...derived])];
}

export const DEPTHS = [8, 9, 10, 11, 12, 13, 14, 15, 16, 'float'] as const;
export const USED_BITS = Array.from({ length: 16 }, (_, index) => index + 1);
export const depthName = (depth: number | 'float'): string => (depth === 'float' ? 'Float' : `${depth} bits`);
