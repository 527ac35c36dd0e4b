// The probe, the region and the line.

import { channelLabel } from '../../../app/model/image.ts';
import { formatValue, valueName } from '../../parts/channels.ts';
import { copyText } from '../../parts/clipboard.ts';
import { type Command, DIRECTIONS, section } from '../../parts/commands/command.ts';
import { arrangementOf, useDocument } from '../../state/document.ts';
import { titleOf } from '../../state/labels.ts';
import { type Tool, useSession } from '../../state/session.ts';
import { activeShown } from '../../state/shown.ts';
import { nudge, pointOfInterest, projectionOf, togglePin } from '../../state/view/navigate.ts';
import { cornersOf, nearestPixel, toPicture } from '../../state/view/placement.ts';
import { centreOf, type PicturePoint } from '../../state/view/spaces.ts';
import { useViewing } from '../../state/viewing.ts';

const isPinned = (): boolean => useSession.getState().pin !== undefined;

/** One line for each pane, with tabs between the fields. */
function probeText(): string {
  const { hex } = useViewing.getState();
  const lines = arrangementOf(useDocument.getState()).panes.flatMap((pane) => {
    const reading = useSession.getState().readings[pane.id];
    if (!reading) return [];
    const values = reading.channels.map(
      ({ name, value }) =>
        `${channelLabel(valueName(name, reading.image))} ${hex ? '0x' : ''}${formatValue(value, reading.image, hex)}`,
    );
    return [titleOf(pane), `x ${reading.at.x}`, `y ${reading.at.y}`, ...values].join('\t');
  });
  return lines.join('\n');
}

function selectVisible(): void {
  const projection = projectionOf();
  if (projection?.visible) useSession.setState({ region: cornersOf(projection.placement, projection.visible) });
}

function profileAcross(axis: 'row' | 'column'): void {
  const projection = projectionOf();
  if (!projection?.visible) return;
  const { placement, visible } = projection;
  const at = nearestPixel(placement, pointOfInterest(projection));
  const end = (far: number): PicturePoint => {
    const along =
      axis === 'row' ? { x: visible.x + far * (visible.width - 1) } : { y: visible.y + far * (visible.height - 1) };
    return toPicture(placement, centreOf({ ...at, ...along }));
  };
  useSession.setState({ line: [end(0), end(1)] });
}

const tool = (id: Tool, label: string, keys: string): Omit<Command, 'menu'> => ({
  id: `tool-${id}`,
  label,
  keys,
  checked: () => useSession.getState().tool === id,
  run: () => useSession.setState((session) => ({ tool: session.tool === id ? 'pan' : id })),
});

/** While the probe is pinned, the arrow keys are its own. */
export const NUDGE_COMMANDS: Command[] = section(
  'Go',
  'nudge',
  DIRECTIONS.map(({ name, key, right, down }) => ({
    id: `nudge-${name}`,
    label: `Nudge the pinned probe ${name}`,
    keys: key,
    precedes: true,
    enabled: isPinned,
    run: () => nudge(right, down),
  })),
);

export const READING_COMMANDS: Command[] = [
  ...section('Go', 'probe', [
    {
      id: 'go-to',
      label: 'Go to pixel…',
      keys: '$mod+KeyG',
      enabled: () => activeShown() !== undefined,
      run: () => useSession.setState({ dialog: 'go-to' }),
    },
  ]),
  ...section('Edit', 'probe', [
    { id: 'pin', label: 'Pin the probe', keys: 'KeyP', checked: isPinned, run: togglePin },
    {
      id: 'copy-probe',
      label: 'Copy the probed values',
      keys: '$mod+KeyC',
      enabled: () => probeText() !== '' && !getSelection()?.toString(),
      run: () => copyText(probeText(), 'the probed values'),
    },
    {
      id: 'deselect',
      label: 'Clear probe, region and line',
      keys: 'Escape',
      run: () => useSession.setState({ pin: undefined, region: undefined, line: undefined, tool: 'pan' }),
    },
  ]),
  ...section('Edit', 'tools', [
    tool('pan', 'Pan tool', 'KeyQ'),
    tool('region', 'Region tool', 'KeyM'),
    tool('line', 'Line profile tool', 'KeyL'),
    { id: 'select-visible', label: 'Select the visible region', keys: '$mod+KeyA', run: selectVisible },
    { id: 'profile-row', label: "Profile the probe's row", keys: 'KeyX', run: () => profileAcross('row') },
    { id: 'profile-column', label: "Profile the probe's column", keys: 'KeyY', run: () => profileAcross('column') },
  ]),
];
