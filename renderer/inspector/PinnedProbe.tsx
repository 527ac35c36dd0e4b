import { Copy, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { Values } from '../parts/Values.tsx';
import { arrangementOf, useDocument } from '../state/document.ts';
import { titleOf } from '../state/labels.ts';
import { useSession } from '../state/session.ts';
import { IconButton } from '../ui/Button.tsx';
import { Section } from '../ui/Section.tsx';

function Readings(): ReactNode {
  const panes = useDocument((document) => arrangementOf(document).panes);
  const readings = useSession((session) => session.readings);
  return (
    <dl className="facts">
      {panes.map((pane) => {
        const reading = readings[pane.id];
        return (
          reading && (
            <div key={pane.id}>
              <dt>{titleOf(pane)}</dt>
              <dd>
                <Values reading={reading} />
              </dd>
            </div>
          )
        );
      })}
    </dl>
  );
}

export function PinnedProbe(): ReactNode {
  if (!useSession((session) => session.pin !== undefined)) return null;
  const aside = (
    <>
      <CommandIcon id="copy-probe" icon={Copy} />
      <IconButton icon={X} label="Unpin the probe" onClick={() => useSession.setState({ pin: undefined })} />
    </>
  );
  return (
    <Section title="Pinned probe" aside={aside}>
      <Readings />
    </Section>
  );
}
