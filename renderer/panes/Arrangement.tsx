import { Fragment, type ReactNode, useEffect } from 'react';
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels';
import { useShallow } from 'zustand/react/shallow';
import { arrangementOf, edit, paneOf, useDocument } from '../state/document.ts';
import { Guard } from '../ui/Guard.tsx';
import { PaneView } from './PaneView.tsx';

interface SplitProps {
  name: string;
  orientation: 'horizontal' | 'vertical';
  parts: { id: string; content: ReactNode }[];
}

function Split({ name, orientation, parts }: SplitProps): ReactNode {
  const saved = useDocument((document) => arrangementOf(document).splits[name]);
  const group = useGroupRef();
  const ids = parts.map(({ id }) => id).join(' ');
  useEffect(() => {
    const names = ids.split(' ');
    const even = Object.fromEntries(names.map((id) => [id, 100 / names.length]));
    const fits = saved && String(Object.keys(saved).sort()) === String(names.sort());
    group.current?.setLayout(fits ? saved : even);
  }, [group, saved, ids]);
  return (
    <Group
      key={ids}
      groupRef={group}
      orientation={orientation}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (isUserInteraction) edit((document) => (arrangementOf(document).splits[name] = layout));
      }}
    >
      {parts.map(({ id, content }, index) => (
        <Fragment key={id}>
          {index > 0 && <Separator className="divider" aria-label="Resize panes" />}
          <Panel id={id} minSize={120}>
            {content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

function PaneSlot({ id }: { id: string }): ReactNode {
  const pane = useDocument((document) => paneOf(document, id));
  const active = useDocument((document) => arrangementOf(document).active === id);
  return <Guard>{pane && <PaneView pane={pane} active={active} />}</Guard>;
}

function rowsOf(ids: string[]): string[][] {
  const half = Math.ceil(ids.length / 2);
  return ids.length <= 2 ? [ids] : [ids.slice(0, half), ids.slice(half)];
}

export function Arrangement(): ReactNode {
  const tab = useDocument((document) => document.tab);
  const ids = useDocument(
    useShallow((document) => {
      const { panes, maximised } = arrangementOf(document);
      return maximised ? [maximised] : panes.map(({ id }) => id);
    }),
  );
  const rows = rowsOf(ids).map((row, index) => {
    const parts = row.map((id) => ({ id: `pane-${id}`, content: <PaneSlot id={id} /> }));
    return { id: `row-${index}`, content: <Split name={`row-${index}`} orientation="horizontal" parts={parts} /> };
  });
  return (
    <main className="arrangement">
      <Split key={tab} name="rows" orientation="vertical" parts={rows} />
    </main>
  );
}
