import { type ReactNode, useState } from 'react';
import { activeShown } from '../state/shown.ts';
import { goToPixel } from '../state/view/navigate.ts';
import { Dialog } from '../ui/Dialog.tsx';

export function GoTo({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  const placement = activeShown()?.placement;
  if (!placement) return null;
  // Takes "12, 34" as well as a pasted "(12, 34)" or "x=12 y=34".
  const [x = NaN, y = NaN, ...rest] = text.match(/-?\d+(\.\d+)?/g)?.map((part) => Math.floor(Number(part))) ?? [];
  const inside = rest.length === 0 && x >= 0 && y >= 0 && x < placement.width && y < placement.height;
  return (
    <Dialog title="Go to pixel" className="go-to" onClose={onClose}>
      <input
        className="field"
        aria-label="x, y"
        placeholder="x, y"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key }) => {
          if (key !== 'Enter' || !inside) return;
          goToPixel(placement, { x, y });
          onClose();
        }}
      />
      <p className={Number.isNaN(y) || inside ? 'hint' : 'hint warning'}>
        In this pane x runs from 0 to {placement.width - 1}, and y from 0 to {placement.height - 1}.
      </p>
    </Dialog>
  );
}
