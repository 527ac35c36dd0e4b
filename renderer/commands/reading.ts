// The probe, the region and the line.
import { channelLabel } from '../../app/model/image.ts';
import { step } from '../../app/model/steps.ts';
import { stageOf } from '../engine/stages.ts';
import { addStepOfKind } from '../inspector/steps/editors.ts';
import { activePane, arrangementOf, useDocument } from '../store/document.ts';
import { recipeBefore, resizeFor } from '../store/recipes.ts';
import { type Tool, useSession } from '../store/session.ts';
import { activeShown, useReadings } from '../store/shown.ts';
import { addStep, changeStep } from '../store/steps.ts';
import { useViewing } from '../store/viewing.ts';
import { formatValue } from '../view/format.ts';
import { titleOf } from '../view/labels.ts';
import { nudge, pointOfInterest, projectionOf, togglePin } from '../view/navigate.ts';
import { cornersOf, nearestPixel, rectIn, toPicture } from '../view/placement.ts';
import { centreOf, type PicturePoint } from '../view/spaces.ts';
import { copyText } from './clipboard.ts';
import { type Command, DIRECTIONS, section } from './command.ts';

const isPinned = (): boolean => useSession.getState().pin !== undefined;
const hasRegion = (): boolean => useSession.getState().region !== undefined;

/** One line for each pane, with tabs between the fields. */
function probeText(): string {
  const { hex } = useViewing.getState();
  const lines = arrangementOf(useDocument.getState()).panes.flatMap((pane) => {
    const reading = useReadings.getState()[pane.id];
    if (!reading) return [];
    const values = reading.channels.map(
      ({ name, value }) => `${channelLabel(name)} ${hex ? '0x' : ''}${formatValue(value, reading.image, hex)}`,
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

/** Of the resize that belongs with the active pane, or of a new one. */
async function setSourceRoi(): Promise<void> {
  const [document, { region }] = [useDocument.getState(), useSession.getState()];
  const resize = resizeFor(document, activePane());
  const { pane, index } = resize ?? { pane: activePane(), index: activePane().steps.length };
  const input = recipeBefore(document, pane, index);
  const srcRoi = input && region && rectIn((await stageOf(input)).placement, region);
  if (resize) changeStep(pane.id, index, { srcRoi });
  else addStep(pane.id, step('resize', { srcRoi }));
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
  ...section('Edit', 'region', [
    { id: 'region-crop', label: 'Crop to the region', enabled: hasRegion, run: () => addStepOfKind('crop') },
    { id: 'region-roi', label: 'Use the region as source ROI', enabled: hasRegion, run: setSourceRoi },
  ]),
];
