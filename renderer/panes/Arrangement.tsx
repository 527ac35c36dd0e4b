import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels';
import { useShallow } from 'zustand/react/shallow';
import type { Pane } from '../../app/model/workspace.ts';
import { useStage } from '../parts/stages.ts';
import { arrangementOf, edit, paneOf, useDocument } from '../state/document.ts';
import { asStored, recipeOf } from '../state/recipes.ts';
import { aspectOf } from '../state/view/projection.ts';
import { useViewing } from '../state/viewing.ts';
import { Guard } from '../ui/Guard.tsx';
import { useDeviceSize } from '../ui/use-device-size.ts';
import { NoteBar } from './NoteBar.tsx';
import { PaneView } from './PaneView.tsx';
import { ROWS_SPLIT, rowName, rowsOf, sharesFit, slotName } from './rows.ts';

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
    const fits = saved && sharesFit(saved, names);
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

const USUAL_ASPECT = 3 / 2;

/** That of the file which the first pane starts from, as it is turned on the screen. It stays while there is none. */
function useAspect(): number {
  const document = useDocument();
  const orient = useViewing((viewing) => viewing.orient);
  const recipe = recipeOf(document, arrangementOf(document).panes[0] as Pane);
  const placement = useStage(recipe && asStored(recipe))?.placement;
  const [aspect, setAspect] = useState(USUAL_ASPECT);
  const now = placement ? aspectOf(placement, orient) : aspect;
  if (now !== aspect) setAspect(now);
  return now;
}

export function Arrangement(): ReactNode {
  const tab = useDocument((document) => document.tab);
  const ids = useDocument(
    useShallow((document) => {
      const { panes, maximised } = arrangementOf(document);
      return maximised ? [maximised] : panes.map(({ id }) => id);
    }),
  );
  const splits = useDocument((document) => arrangementOf(document).splits);
  // It includes the notes, which would otherwise rearrange the panes that they come from.
  const element = useRef<HTMLElement>(null);
  const size = useDeviceSize(element);
  const aspect = useAspect();
  const area = size && { width: size.width / devicePixelRatio, height: size.height / devicePixelRatio };
  const rows = (area ? rowsOf(ids, area, aspect, splits) : []).map((row, index) => {
    const parts = row.map((id) => ({ id: slotName(id), content: <PaneSlot id={id} /> }));
    return { id: rowName(index), content: <Split name={rowName(index)} orientation="horizontal" parts={parts} /> };
  });
  return (
    <main ref={element} className="arrangement">
      <div className="panes">{area && <Split key={tab} name={ROWS_SPLIT} orientation="vertical" parts={rows} />}</div>
      <NoteBar />
    </main>
  );
}
