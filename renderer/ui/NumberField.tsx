import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { formatNumber } from '../../app/model/figures.ts';
import { clamp } from '../../app/model/geometry.ts';
import type { Interval } from '../../app/model/samples.ts';

export interface NumberFieldProps {
  label: string;
  value: number | undefined;
  onChange(value: number): void;
  /** Makes an empty field valid. */
  onClear?: (() => void) | undefined;
  placeholder?: string;
  limits?: Interval | undefined;
  /** Of the arrow keys: ten times it with Shift, a tenth with Alt. */
  step?: number;
  integer?: boolean | undefined;
}

const DIRECTIONS: Partial<Record<string, number>> = { ArrowUp: 1, ArrowDown: -1 };

/** Drops the noise that adding decimal steps leaves. */
export const tidy = (value: number): number => Number(value.toPrecision(12));

/** Takes a decimal point or comma, hex, and fractions such as 2/3. */
function readNumber(text: string): number {
  const [top, bottom = 1, ...rest] = text
    .split('/')
    .map((part) => (part.trim() ? Number(part.replace(/,(?!\d{3}$)|(?<=^-?0),/, '.')) : NaN));
  return rest.length > 0 ? NaN : (top as number) / bottom;
}

export function NumberField(props: NumberFieldProps): ReactNode {
  const { label, value, onChange, onClear, placeholder, limits = [-Infinity, Infinity], step = 1, integer } = props;
  const [typed, setTyped] = useState<string>();
  const set = (wanted: number): void => onChange(clamp(integer ? Math.round(wanted) : wanted, ...limits));

  function commit(): void {
    if (typed?.trim() === '') onClear?.();
    else if (typed !== undefined && Number.isFinite(readNumber(typed))) set(readNumber(typed));
    setTyped(undefined);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    const direction = DIRECTIONS[event.key];
    if (event.key === 'Enter') commit();
    if (event.key === 'Escape' || direction) setTyped(undefined);
    if (!direction) return;
    event.preventDefault();
    // From what the field shows: the typed text, its value, or what applies while it is empty.
    const from = [readNumber(typed ?? ''), value, Number(placeholder)].find(Number.isFinite) ?? 0;
    set(tidy(from + direction * step * (event.shiftKey ? 10 : event.altKey && !integer ? 0.1 : 1)));
  }

  return (
    <input
      className="field"
      aria-label={label}
      aria-invalid={Boolean(typed?.trim()) && !Number.isFinite(readNumber(typed ?? ''))}
      inputMode="decimal"
      placeholder={placeholder}
      value={typed ?? (value === undefined ? '' : formatNumber(value, 7))}
      data-typing={typed !== undefined}
      onChange={(event) => setTyped(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}
