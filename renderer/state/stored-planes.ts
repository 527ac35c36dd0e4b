// Planes follows the current image: one that has no colour to split shows the planes that it does have.

import { channelNames, type ImageInfo, sampleTypeOf } from '../../app/model/image.ts';
import { FILTER_PLANES, patternOf } from '../../app/model/mosaic.ts';
import { isSigned } from '../../app/model/samples.ts';
import { type Arrangement, type Document, MAX_PANES, type Pane } from '../../app/model/workspace.ts';
import { switchPreset } from './arrangements.ts';
import { edit, useDocument, withoutUndo } from './document.ts';
import { arrange, PRESETS, type Preset, planePane, STORED } from './presets.ts';

const hasColour = (image: ImageInfo): boolean =>
  ['rgb', 'ycbcr'].includes(image.meaning.model) && !isSigned(sampleTypeOf(image));

const planeNames = (image: ImageInfo): string[] =>
  patternOf(image.meaning) ? [...FILTER_PLANES] : channelNames(image).slice(0, MAX_PANES - 1);

/** A file's own names may be long, or be another pane's id. */
const idOf = (name: string, index: number): string => (/^[a-z]{1,2}$/.test(name) ? name : `plane-${index}`);

/** Whether the user has added or taken away a pane or a step, or given one another input. */
function isRebuilt({ preset, panes }: Arrangement): boolean {
  const shapeOf = (all: Pane[]): string =>
    JSON.stringify(all.map(({ id, input, steps }) => [id, input.kind, steps.map(({ step }) => step.op)]));
  return shapeOf(panes) !== shapeOf(arrange('planes', preset).panes);
}

/** The panes that the user has added stay, and so does that of each plane which is still there. */
function showPlanes(arrangement: Arrangement, names: string[]): void {
  const before = new Map((arrangement.planes ?? []).map((name, index) => [idOf(name, index), name]));
  const others = arrangement.panes.filter(({ id }) => !before.has(id));
  const planes = names.slice(0, MAX_PANES - others.length).map((name, index) => {
    const id = idOf(name, index);
    return (before.get(id) === name && arrangement.panes.find((pane) => pane.id === id)) || { ...planePane(name), id };
  });
  const panes = [...others.slice(0, 1), ...planes, ...others.slice(1)];
  const stays = (id: string | undefined): boolean => panes.some((pane) => pane.id === id);
  Object.assign(arrangement, {
    panes,
    planes: names,
    active: stays(arrangement.active) ? arrangement.active : (panes[0] as Pane).id,
    maximised: stays(arrangement.maximised) ? arrangement.maximised : undefined,
  });
}

/** An arrangement that the user has rebuilt is theirs, and stays whatever the image. */
export function followImage(image: ImageInfo): void {
  const showing = useDocument.getState().arrangements.planes;
  const standsFor = hasColour(image) ? undefined : (showing.standsFor ?? showing.preset);
  if (showing.preset !== STORED && (!standsFor || isRebuilt(showing))) return;
  withoutUndo(() => {
    switchPreset('planes', STORED);
    edit(({ arrangements: { planes: stored } }) => {
      const names = planeNames(image);
      if (JSON.stringify(names) !== JSON.stringify(stored.planes)) showPlanes(stored, names);
      if (stored.standsFor !== standsFor) stored.standsFor = standsFor;
    });
    if (!standsFor && showing.standsFor) switchPreset('planes', showing.standsFor);
  });
}

/** The showing workspace's arrangements that can show the current image. */
export function offeredPresets({ tab, arrangements, setAside }: Document): Preset[] {
  const fits = ({ id }: Preset): boolean => id === STORED || Boolean(setAside[id] && isRebuilt(setAside[id]));
  return arrangements[tab].standsFor ? PRESETS[tab].filter(fits) : PRESETS[tab];
}
