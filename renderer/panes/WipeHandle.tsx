import { ChevronsLeftRight } from 'lucide-react';
import type { PointerEvent, ReactNode } from 'react';
import { clamp } from '../../app/model/geometry.ts';
import type { Document, Operand, Pane } from '../../app/model/workspace.ts';
import { setOverlayAmount } from '../state/comparing.ts';
import { useDocument } from '../state/document.ts';
import { operandName, titleOf } from '../state/labels.ts';
import { themeValue } from '../ui/theme.ts';
import { follow } from './pointer.ts';

type Overlay = NonNullable<Pane['overlay']>;

// In CSS pixels.
const LABEL = { top: 6, height: 18, gap: 6, padding: 6 };

const otherName = (document: Document, against: Operand): string =>
  operandName(document, against).replace(/ pane$/, '');

/** The same divider and labels on a copy of the pane's canvas. */
export function paintWipe(context: CanvasRenderingContext2D, pane: Pane, { against, amount }: Overlay): void {
  const { width, height } = context.canvas;
  const divide = Math.round(width * (1 - amount));
  context.fillStyle = '#fff';
  context.fillRect(divide, 0, Math.round(devicePixelRatio), height);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, divide, 0);
  Object.assign(context, { font: `11px ${themeValue('--sans')}`, textBaseline: 'middle' });
  for (const [side, text] of [titleOf(pane), otherName(useDocument.getState(), against)].entries()) {
    const span = context.measureText(text).width + 2 * LABEL.padding;
    const left = side ? LABEL.gap : -LABEL.gap - span;
    context.fillStyle = themeValue('--backdrop');
    context.fillRect(left, LABEL.top, span, LABEL.height);
    context.fillStyle = themeValue('--text');
    context.fillText(text, left + LABEL.padding, LABEL.top + LABEL.height / 2);
  }
}

/** The inspector's slider does the same from the keyboard. */
export function WipeHandle({ pane, against, amount }: { pane: Pane } & Overlay): ReactNode {
  const other = useDocument((document) => otherName(document, against));
  function grab(event: PointerEvent<HTMLElement>): void {
    const { right, width } = (event.currentTarget.parentElement as HTMLElement).getBoundingClientRect();
    follow(event, ({ clientX }) => setOverlayAmount(pane.id, clamp((right - clientX) / width, 0, 1)));
  }
  return (
    <div className="wipe" style={{ right: `${amount * 100}%` }} data-drag onPointerDown={grab}>
      <span className="chip">{titleOf(pane)}</span>
      <ChevronsLeftRight />
      <span className="chip">{other}</span>
    </div>
  );
}
