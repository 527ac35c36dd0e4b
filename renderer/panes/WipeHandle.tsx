import { ChevronsLeftRight } from 'lucide-react';
import type { PointerEvent, ReactNode } from 'react';
import { clamp } from '../../app/model/geometry.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { setOverlayAmount } from '../state/comparing.ts';
import { useDocument } from '../state/document.ts';
import { operandName, titleOf } from '../state/labels.ts';
import { follow } from './pointer.ts';

/** The inspector's slider does the same from the keyboard. */
export function WipeHandle({ pane, against, amount }: { pane: Pane } & NonNullable<Pane['overlay']>): ReactNode {
  const other = useDocument((document) => operandName(document, against).replace(/ pane$/, ''));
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
