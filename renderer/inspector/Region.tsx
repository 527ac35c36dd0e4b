import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { cornersOf, rectIn } from '../state/view/placement.ts';
import { IconButton } from '../ui/Button.tsx';
import { RectFields } from '../ui/RectFields.tsx';
import { Section } from '../ui/Section.tsx';
import { Statistics } from './Statistics.tsx';

export function Region({ paneId }: { paneId: string }): ReactNode {
  const region = useSession((session) => session.region);
  const placement = useShown((all) => region && all[paneId]?.placement);
  const rect = region && placement && rectIn(placement, region);
  if (!rect) return null;
  const clear = (
    <IconButton icon={X} label="Clear the region" onClick={() => useSession.setState({ region: undefined })} />
  );
  return (
    <Section title="Region" aside={clear}>
      <RectFields
        label="Region"
        value={rect}
        onChange={(next) => useSession.setState({ region: cornersOf(placement, next) })}
      />
      <div className="buttons">
        <CommandButton id="region-crop">Crop</CommandButton>
        <CommandButton id="region-roi">Source ROI</CommandButton>
        <CommandButton id="region-mask">Mask</CommandButton>
        <CommandButton id="region-ignore">Ignore</CommandButton>
      </div>
      <Statistics paneId={paneId} region={rect} />
    </Section>
  );
}
