import type { ReactNode } from 'react';
import { MENUS } from '../../app/model/messages.ts';
import { allCommands } from '../parts/commands/registry.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Keys } from '../ui/Keys.tsx';

const GESTURES = [
  { label: 'Pan', keys: 'Drag' },
  { label: 'Zoom at the cursor', keys: 'Wheel' },
  { label: 'Pin the probe', keys: 'Double-click' },
  { label: 'Select a region', keys: '$mod+Drag' },
  { label: 'Draw a line profile', keys: 'Alt+Drag' },
  { label: 'Flip to the reference', keys: 'Hold Shift' },
];

type Entry = { label: string; keys?: string | undefined };

/** One line stands for a command's four directions, or its nine numbers. */
function condensed({ label, keys }: Entry): Entry[] {
  const [, stem, member] = /^(.*) (left|right|up|down|\d)$/.exec(label) ?? [];
  if (!stem) return [{ label, keys }];
  if (member === 'left') return [{ label: stem, keys: keys?.replace('ArrowLeft', 'Arrows') }];
  return member === '1' ? [{ label: `${stem} by number`, keys: '1–9' }] : [];
}

export function Shortcuts({ onClose }: { onClose(): void }): ReactNode {
  const groups = [
    { title: 'In a pane', entries: GESTURES },
    ...MENUS.map((title) => ({
      title,
      entries: allCommands()
        .filter(({ menu, keys }) => menu === title && keys)
        .flatMap(condensed),
    })),
  ];
  return (
    <Dialog title="Keyboard shortcuts" className="shortcuts" onClose={onClose}>
      <div className="shortcut-columns">
        {groups
          .filter(({ entries }) => entries.length > 0)
          .map(({ title, entries }) => (
            <section key={title}>
              <h3>{title}</h3>
              {entries.map(({ label, keys }) => (
                <p key={label}>
                  {label} <Keys keys={keys} />
                </p>
              ))}
            </section>
          ))}
      </div>
    </Dialog>
  );
}
