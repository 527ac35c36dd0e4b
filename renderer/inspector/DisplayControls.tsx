import { memo, type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { COLOUR_MAPS, type Display } from '../../app/model/display.ts';
import { formatEach } from '../../app/model/figures.ts';
import { ALPHA, channelNames, legalRangeOf, nominalRangeOf, sampleTypeOf } from '../../app/model/image.ts';
import { isHighRange, needsManaging, TONES } from '../../app/model/light.ts';
import type { Legend } from '../../app/model/queries.ts';
import { type Interval, isFloat } from '../../app/model/samples.ts';
import { planeName } from '../parts/channels.ts';
import { setDisplay } from '../state/panes.ts';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { binder } from '../ui/binder.ts';
import { tidy } from '../ui/NumberField.tsx';
import { Select } from '../ui/Select.tsx';
import { Slider, stepFor, UNLIMITED } from '../ui/Slider.tsx';
import { Switch } from '../ui/Switch.tsx';

interface Props {
  paneId: string;
  display: Display;
}

function Levels({ paneId, display, onlyWhite }: Props & { onlyWhite?: boolean }): ReactNode {
  const [low = 0, high = 1, whole, ...nominal] = useShown(
    useShallow(({ [paneId]: shown }) => {
      if (!shown) return [];
      const { image, range } = shown;
      const float = isFloat(sampleTypeOf(image));
      return [...range, Number(!float), ...(float || image.meaning.kind === 'difference' ? [] : nominalRangeOf(image))];
    }),
  );
  const centred = low === -high;
  const unexposed = (end: number): number =>
    centred ? end * 2 ** display.exposure : low + (end - low) * 2 ** display.exposure;

  // The track must not change under a drag of its own thumb.
  const dragging = useSession((session) => session.dragging);
  const ends = [tidy(unexposed(low)), tidy(unexposed(high)), ...nominal];
  const wanted: Interval = [Math.min(...ends), Math.max(...ends)];
  const [track, setTrack] = useState(wanted);
  if (!dragging && String(track) !== String(wanted)) setTrack(wanted);

  const [black = 0, white = 1] = formatEach([unexposed(low), unexposed(high)], 4).map(Number);
  const points = [
    ['black', 'Black', black],
    ['white', 'White', white],
  ] as const;
  return points
    .slice(onlyWhite ? 1 : 0)
    .map(([key, label, automatic]) => (
      <Slider
        key={key}
        label={label}
        value={display[key] ?? automatic}
        range={track}
        limits={UNLIMITED}
        step={whole ? 1 : stepFor(track)}
        onChange={(value) => setDisplay(paneId, { [key]: value })}
        onReset={display[key] !== undefined && (() => setDisplay(paneId, { [key]: undefined }))}
      />
    ));
}

/** The facts about a pane's image that decide which controls apply. They seldom change, unlike the image. */
function useTraits(paneId: string): {
  channels: string[];
  mapped: boolean;
  float: boolean;
  limited: boolean;
  field: boolean;
  legend: Legend['kind'] | undefined;
  manageable: boolean;
  bright: boolean;
} {
  const { names, ...traits } = useShown(
    useShallow(({ [paneId]: shown }) => ({
      names: JSON.stringify(shown ? channelNames(shown.image) : []),
      mapped: shown?.colourMap !== undefined || shown?.image.meaning.model === 'grey',
      manageable: Boolean(shown && needsManaging(shown.image)),
      bright: Boolean(shown && shown.colourMap === undefined && isHighRange(shown.image.meaning)),
      float: Boolean(shown && isFloat(sampleTypeOf(shown.image))),
      limited: Boolean(shown && Number.isFinite(legalRangeOf(shown.image, 'y')[0])),
      field: shown?.image.meaning.kind === 'distance',
      legend: shown?.legend?.kind,
    })),
  );
  return { ...traits, channels: JSON.parse(names) };
}

export const DisplayControls = memo(function DisplayControls({ paneId, display }: Props): ReactNode {
  const { channels, mapped, float, limited, field, legend, manageable, bright } = useTraits(paneId);
  const change = (settings: Partial<Display>): void => setDisplay(paneId, settings);
  const bind = binder(display, change);
  const channelChoice = channels.length > 1 && (
    <Select label="Channel" options={channels} name={planeName} unset="All" {...bind('channel')} />
  );
  if (legend === 'wheel') {
    return (
      <>
        {channelChoice}
        <Levels paneId={paneId} display={display} onlyWhite />
        <Switch label="Arrows" value={display.arrows ?? true} onChange={(arrows) => change({ arrows })} />
      </>
    );
  }
  if (legend === 'labels')
    return <Switch label="Outlines" value={display.outlines ?? false} onChange={(outlines) => change({ outlines })} />;
  return (
    <>
      {channelChoice}
      {mapped && <Select label="Colour map" options={COLOUR_MAPS} unset="To suit the image" {...bind('colourMap')} />}
      <Levels paneId={paneId} display={display} />
      <Slider
        label="Exposure"
        hint="In stops"
        range={[-8, 8]}
        limits={[-32, 32]}
        step={0.1}
        {...bind('exposure')}
        onReset={display.exposure !== 0 && (() => change({ exposure: 0 }))}
      />
      {manageable && bright && display.managed && (
        <Select
          label="Tone curve"
          hint="How light above white is brought down to it"
          options={TONES}
          unset="To suit the image"
          {...bind('tone')}
        />
      )}
      <Slider
        label="Gamma"
        logarithmic
        range={[0.25, 4]}
        limits={[0.1, 10]}
        step={0.02}
        {...bind('gamma')}
        onReset={display.gamma !== 1 && (() => change({ gamma: 1 }))}
      />
      {mapped && (field || display.isoSpacing > 0) && (
        <Slider
          label="Iso-lines"
          hint="A line at each multiple of this value"
          range={[0, 64]}
          limits={[0, Infinity]}
          step={1}
          {...bind('isoSpacing')}
          onReset={display.isoSpacing !== 0 && (() => change({ isoSpacing: 0 }))}
        />
      )}
      <Switch
        label="Auto range"
        hint="From the least to the greatest finite sample"
        value={display.autoRange}
        onChange={(autoRange) => change({ autoRange, black: undefined, white: undefined })}
      />
      {manageable && (
        <Switch label="Manage colours" hint="Off, the stored codes go to the screen as they are" {...bind('managed')} />
      )}
      {mapped && (float || field) && (
        <Switch label="Zero contour" value={display.contour ?? field} onChange={(contour) => change({ contour })} />
      )}
      {channels.includes(ALPHA) && (
        <Switch
          label="Checkerboard under alpha"
          hint="Off, the colour under transparent pixels shows"
          {...bind('alpha')}
        />
      )}
      {float && (
        <Switch label="Mark NaN and Inf" hint="NaN in magenta, infinities in cyan" {...bind('flagNonFinite')} />
      )}
      {limited && (
        <Switch label="Mark illegal video levels" hint="Too low in blue, too high in red" {...bind('flagIllegal')} />
      )}
    </>
  );
});
