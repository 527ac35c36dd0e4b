import { X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { formatFigure } from '../../app/model/figures.ts';
import { Answer } from '../parts/Answer.tsx';
import { channelColour } from '../parts/channels.ts';
import { useQuery } from '../parts/tasks.ts';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { nearestPixel } from '../state/view/placement.ts';
import { IconButton } from '../ui/Button.tsx';
import { Plot } from '../ui/Plot.tsx';
import { Section } from '../ui/Section.tsx';

export function LineProfile({ paneId }: { paneId: string }): ReactNode {
  const line = useSession((session) => session.line);
  const shown = useShown((all) => line && all[paneId]);
  const [from, to] = (shown && line?.map((end) => nearestPixel(shown.placement, end))) ?? [];
  const task = useQuery('profile', shown && from && to && { recipe: shown.recipe, channel: shown.channel, from, to });
  const profile = task.value;
  const series = useMemo(
    () =>
      profile?.channels.map(({ name, values }) => ({ colour: channelColour(name), x: profile.distances, y: values })) ??
      [],
    [profile],
  );
  if (!from || !to) return null;
  const clear = <IconButton icon={X} label="Clear the line" onClick={() => useSession.setState({ line: undefined })} />;
  return (
    <Section title="Line profile" aside={clear}>
      <Answer task={task}>{() => <Plot label="Line profile" series={series} height={120} />}</Answer>
      <p className="hint">
        From {from.x}, {from.y} to {to.x}, {to.y}: {formatFigure(Math.hypot(to.x - from.x, to.y - from.y), 4)} pixels.
      </p>
    </Section>
  );
}
