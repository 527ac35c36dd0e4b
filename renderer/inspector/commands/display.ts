import { type Display, displaySchema } from '../../../app/model/display.ts';
import { clamp } from '../../../app/model/geometry.ts';
import { channelNames } from '../../../app/model/image.ts';
import { type Command, section } from '../../parts/commands/command.ts';
import { activePane } from '../../state/document.ts';
import { setDisplay } from '../../state/panes.ts';
import { activeShown } from '../../state/shown.ts';

const STOP = 0.5;
/** With every optional setting named, so that it is cleared. */
const DEFAULTS = displaySchema.parse(
  Object.fromEntries(Object.keys(displaySchema.shape).map((key) => [key, undefined])),
);

const adjust = (change: (display: Display) => Partial<Display>) => (): void =>
  setDisplay(activePane().id, change(activePane().display));

const expose = (stops: number): (() => void) =>
  adjust(({ exposure }) => ({ exposure: clamp(exposure + stops, -32, 32) }));

/** After the last channel come all of them. */
function nextChannel({ channel }: Display): Partial<Display> {
  const image = activeShown()?.image;
  const names = image ? channelNames(image) : [];
  return { channel: names[names.indexOf(channel ?? '') + 1] };
}

export const DISPLAY_COMMANDS: Command[] = section('View', 'display', [
  {
    id: 'brighter',
    label: 'Raise exposure',
    keywords: () => ['Brighter, by half a stop'],
    keys: 'KeyE',
    run: expose(STOP),
  },
  {
    id: 'darker',
    label: 'Lower exposure',
    keywords: () => ['Darker, by half a stop'],
    keys: 'Shift+KeyE',
    run: expose(-STOP),
  },
  {
    id: 'auto-range',
    label: 'Auto range',
    keywords: () => ['Normalise the contrast, from the minimum to the maximum'],
    keys: 'KeyN',
    checked: () => activePane().display.autoRange,
    run: adjust(({ autoRange }) => ({ autoRange: !autoRange, black: undefined, white: undefined })),
  },
  {
    id: 'next-channel',
    label: 'Next channel',
    keywords: () => ['Show red, green, blue or alpha alone'],
    keys: 'KeyC',
    run: adjust(nextChannel),
  },
  {
    id: 'reset-display',
    label: 'Reset display',
    keys: 'KeyR',
    run: adjust(() => DEFAULTS),
  },
]);
