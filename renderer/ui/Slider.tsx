import { RotateCcw } from 'lucide-react';
import { Slider as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { clamp } from '../../app/model/geometry.ts';
import type { Interval } from '../../app/model/samples.ts';
import { IconButton } from './Button.tsx';
import { NumberField, tidy } from './NumberField.tsx';
import { Row } from './Row.tsx';

interface Props {
  label: string;
  hint?: string;
  value: number;
  onChange(value: number): void;
  /** Left out while the value is the default. */
  onReset: (() => void) | false;
  /** What the track covers. */
  range: Interval;
  /** What the field takes, if more than the track. */
  limits?: Interval;
  step: number;
  /** Equal ratios take equal lengths of track, and `step` is in doublings. */
  logarithmic?: boolean;
  integer?: boolean;
}

export const UNLIMITED: Interval = [-Infinity, Infinity];

/** A power of ten that crosses a range in some hundreds of steps. */
export const stepFor = ([low, high]: Interval): number => 10 ** Math.floor(Math.log10((high - low || 1) / 100));

/** A page hears of pointer moves only as a frame starts, too late for the engine's answer to make that frame. */
function followRawMoves(track: HTMLElement | null): () => void {
  const forward = (event: Event): void => void event.target?.dispatchEvent(new PointerEvent('pointermove', event));
  track?.addEventListener('pointerrawupdate', forward);
  return () => track?.removeEventListener('pointerrawupdate', forward);
}

export function Slider(props: Props): ReactNode {
  const { label, hint, value, onChange, onReset, range, limits = range, step, logarithmic, integer } = props;
  const toTrack = logarithmic ? Math.log2 : tidy;
  const fromTrack = (place: number): number => (logarithmic ? Number((2 ** place).toPrecision(4)) : tidy(place));
  const [min, max] = [toTrack(range[0]), toTrack(range[1])];
  return (
    <Row label={label} hint={hint}>
      <Primitive.Root
        ref={followRawMoves}
        className="slider"
        min={min}
        max={max > min ? max : min + step}
        step={step}
        value={[toTrack(clamp(value, ...range))]}
        data-drag
        onValueChange={([place = 0]) => onChange(fromTrack(place))}
      >
        <Primitive.Track className="slider-track" />
        <Primitive.Thumb
          className="slider-thumb"
          aria-label={label}
          aria-valuetext={String(value)}
          data-changed={Boolean(onReset)}
        />
      </Primitive.Root>
      <NumberField {...{ label, value, onChange, limits, step, integer }} />
      <IconButton icon={RotateCcw} label={`Reset ${label}`} disabled={!onReset} onClick={onReset || undefined} />
    </Row>
  );
}
