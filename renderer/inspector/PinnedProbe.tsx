import { Copy, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandIcon } from '../commands/CommandButton.tsx';
import { IconButton } from '../controls/Button.tsx';
import { Section } from '../controls/Section.tsx';
import { Values } from '../panes/Values.tsx';
import { arrangementOf, useDocument } from '../store/document.ts';
import { useSession } from '../store/session.ts';
import { useReadings } from '../store/shown.ts';
import { titleOf } from '../view/labels.ts';

function Readings(): ReactNode {
  const panes = useDocument((document) => arrangementOf(document).panes);
  const readings = useReadings();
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
