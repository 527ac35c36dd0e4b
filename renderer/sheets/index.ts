// Choosing among the layers, channels and batch of a file: the picker and the contact sheet.
import { channelNames } from '../../app/model/image.ts';
import { type Command, section } from '../parts/commands/command.ts';
import type { Feature } from '../parts/commands/registry.ts';
import { activePaneOf, useDocument } from '../state/document.ts';
import { useShown } from '../state/shown.ts';
import { chooseChannel, chooseLayer, isSheetOpen, kindsIn, subjectImage, useSheet } from './subject.ts';
import './sheets.css';

export { LayerPanel } from './LayerPanel.tsx';
export { WithSheet } from './Sheet.tsx';

const isOpen = (): boolean => isSheetOpen(useSheet.getState(), useDocument.getState(), subjectImage());

const after = (names: readonly string[], name: string | undefined, by: number): string =>
  names.at((Math.max(names.indexOf(name ?? ''), 0) + by) % names.length) as string;

const layerNames = (): string[] => subjectImage()?.file?.layers?.map(({ name }) => name) ?? [];

function channels(): string[] {
  const image = subjectImage();
  return image ? channelNames(image) : [];
}

const stepping = (way: string, by: number): Omit<Command, 'menu'>[] => [
  {
    id: `${way.toLowerCase()}-layer`,
    label: `${way} layer`,
    enabled: () => layerNames().length > 1,
    run: () => chooseLayer(after(layerNames(), subjectImage()?.file?.layer, by)),
  },
  {
    id: `${way.toLowerCase()}-channel-everywhere`,
    label: `${way} channel in all panes`,
    enabled: () => channels().length > 1,
    run: () => chooseChannel(after(channels(), activePaneOf(useDocument.getState()).display.channel, by)),
  },
];

export const SHEETS: Feature = {
  commands: section('View', 'layers', [
    {
      id: 'contact-sheet',
      label: 'Contact sheet',
      keywords: () => ['layers', 'channels', 'batch'],
      enabled: () => kindsIn(subjectImage()).length > 0,
      checked: isOpen,
      run: () => useSheet.setState({ open: !isOpen() }),
    },
    ...stepping('Next', 1),
    ...stepping('Previous', -1),
  ]),
  stores: [useSheet, useShown],
};
