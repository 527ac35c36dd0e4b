// Telling the user of errors and notes, with a button for each remedy.

import { formatNumber } from '../../app/model/figures.ts';
import type { Notice } from '../../app/model/messages.ts';
import type { Note } from '../../app/model/notes.ts';
import { definitionOf } from '../../app/model/recipe.ts';
import type { Remedy } from '../../app/model/remedies.ts';
import { useDocument } from '../state/document.ts';
import { changeReading, fileName, filesAt, openAsSequence } from '../state/files.ts';
import { nameOf } from '../state/labels.ts';
import { notify, type Offer, useSession } from '../state/session.ts';
import { label, settingName } from '../ui/names.ts';
import { relink } from './sources.ts';

type RemedyOf<Kind> = Extract<Remedy, { kind: Kind }>;

/** For each kind of remedy that can be carried out in some place: how, or nothing if not this time. */
export type Means = { [Kind in Remedy['kind']]?: (remedy: RemedyOf<Kind>) => Offer['run'] | undefined };

function valueText(value: unknown): string {
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value === 'object' && value !== null) return Object.values(value).map(valueText).join(', ');
  return label(String(value));
}

function settingText([key, value]: [string, unknown]): string {
  const name = settingName(key).toLowerCase();
  if (typeof value === 'boolean') return `${name} ${value ? 'on' : 'off'}`;
  return `${name} ${value === undefined ? 'automatic' : valueText(value)}`;
}

export const settingsText = (settings: object): string => Object.entries(settings).map(settingText).join(' and ');

function labelOf(remedy: Remedy): string {
  switch (remedy.kind) {
    case 'read':
      if (remedy.settings.axes) return `Read as ${remedy.settings.axes.toUpperCase()}`;
      if (remedy.settings.layer) return `Show ${remedy.settings.layer}`;
      return remedy.settings.raw ? `Read as ${remedy.settings.raw}` : `Show ${settingsText(remedy.settings)}`;
    case 'open-sequence':
      return 'Open as a sequence';
    case 'assume':
      return `Assume ${settingsText(remedy.settings)}`;
    case 'change-step':
      return `Use ${settingsText(remedy.settings)}`;
    case 'add-step':
      return `Add step: ${definitionOf(remedy.step).label}`;
    case 'write':
      return `Export as ${remedy.to ?? `.${remedy.extension}`}…`;
    case 'overwrite-input':
      return 'Overwrite the input';
    case 'approve-within':
      return `Allow approvals in ${remedy.folder}`;
  }
}

/** What can be done from anywhere in the window. */
const EVERYWHERE: Means = {
  'open-sequence':
    ({ path }) =>
    () =>
      openAsSequence(path),
  read({ path, settings }) {
    const document = useDocument.getState();
    const files = document.tab === 'review' ? [] : filesAt(document, path);
    const file = files.find(({ id }) => id === document.current) ?? files[0];
    return file && (() => changeReading(file.id, settings));
  },
};

/** A check's files are where its suite says, so only others can be looked for. */
function findingOffers(notice: Notice): Offer[] {
  if (notice.code !== 'missing-file' || useDocument.getState().tab === 'review') return [];
  const { path } = notice.facts;
  return [{ label: `Find ${nameOf(useDocument.getState(), { path })}…`, run: () => relink(path) }];
}

/** Remedies come best first, and more buttons than this would bury the sentence. */
const MAX_OFFERS = 3;

export function offersFor(notice: Notice, can: Means = {}): Offer[] {
  const means = { ...EVERYWHERE, ...can };
  const offers = notice.remedies.flatMap((remedy) => {
    const run = means[remedy.kind]?.(remedy as never);
    return run ? { label: labelOf(remedy) + (remedy.loses ? ` (loses ${remedy.loses})` : ''), run } : [];
  });
  return [...findingOffers(notice), ...offers].slice(0, MAX_OFFERS);
}

/** Shows an error or a note for a few seconds, with its buttons. */
export const notifyOf = (notice: Notice, can?: Means): void => notify(notice.text, offersFor(notice, can));

/** The path is `null` where the user cancelled. Notes stay until the user closes them. */
export function notifySaved(path: string | null, notes: readonly Note[] = []): void {
  if (!path) return;
  const others = useSession.getState().saved.filter((each) => each.path !== path);
  useSession.setState({ saved: notes.length > 0 ? [{ path, notes }, ...others] : others });
  if (notes.length === 0) notify(`Saved ${fileName(path)}.`);
}
