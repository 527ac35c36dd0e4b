import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Rect, sameSize } from '../../app/model/geometry.ts';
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
  // On the way to the rectangle that the user has in mind, one field at a time, it may well leave the image.
  const [typed, setTyped] = useState<Rect>();
  if (!region || !placement) return null;
  const inside = rectIn(placement, region);
  const rect = typed && JSON.stringify(cornersOf(placement, typed)) === JSON.stringify(region) ? typed : inside;
  if (!rect) return null;
  const change = (next: Rect): void => {
    setTyped(next);
    useSession.setState({ region: cornersOf(placement, next) });
  };
  const clear = (
    <IconButton icon={X} label="Clear the region" onClick={() => useSession.setState({ region: undefined })} />
  );
  return (
    <Section title="Region" aside={clear}>
      <RectFields label="Region" value={rect} onChange={change} />
      {!(inside && sameSize(inside, rect)) && (
        <p className="hint warning">
          {inside ? `Only ${inside.width}×${inside.height} of it lies` : 'None of it lies'} in the image.
        </p>
      )}
      {inside && (
        <>
          <div className="buttons">
            <CommandButton id="region-crop">Crop</CommandButton>
            <CommandButton id="region-roi">Source ROI</CommandButton>
            <CommandButton id="region-mask">Mask</CommandButton>
            <CommandButton id="region-ignore">Ignore</CommandButton>
          </div>
          <Statistics paneId={paneId} region={inside} />
        </>
      )}
    </Section>
  );
}
