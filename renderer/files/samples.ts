// Our own samples, and the three traps that they teach.

import type { SampleName } from '../../app/model/messages.ts';
import type { Source } from '../../app/model/source.ts';
import { sourceId } from '../../app/model/source.ts';
import type { StepName } from '../../app/model/steps.ts';
import type { Document, Tab } from '../../app/model/workspace.ts';
import { everyPaneOf } from '../../app/model/workspace.ts';
import { applyPreset } from '../state/arrangements.ts';
import { edit, useDocument, withoutUndo } from '../state/document.ts';
import { addFiles } from '../state/files.ts';
import { useSession } from '../state/session.ts';
import type { Settings } from '../state/steps.ts';
import { fitAll } from '../state/viewing.ts';

export interface Lesson {
  sample: SampleName;
  title: string;
  teaser: string;
  /** What is on show, and what to try. */
  text: string;
  tab: Tab;
  preset?: string;
  /** The mistaken setting. It goes with the sample, as it would spoil any other file. */
  trap?: { op: StepName; setting: string; value: number };
}

export const LESSONS: Lesson[] = [
  {
    sample: 'wrongPitch',
    title: 'A wrong pitch',
    teaser: 'The picture shears',
    text: 'This NV12 dump is 480 pixels wide, but the GPU padded its rows to 512 bytes. Set Pitch to 512 under Layout, or pick the first candidate there.',
    tab: 'planes',
  },
  {
    sample: 'halfTexel',
    title: 'The half texel',
    teaser: 'A zero shift blurs',
    text: 'tex2D(x, y) samples between four texels, because their centres lie at x + 0.5. Point at an edge to compare the values: only the fetch that adds 0.5 matches the exact result.',
    tab: 'resize',
    preset: 'half-texel',
  },
  {
    sample: 'faintMask',
    title: 'An all-negative field',
    teaser: 'Nothing is inside',
    text: 'This mask holds 0 and 0.9, so a threshold of 1 leaves nothing inside, and NPP would give a negative field with no error. Reset Threshold to get the middle of the range.',
    tab: 'distance',
    trap: { op: 'distance', setting: 'threshold', value: 1 },
  },
];

export const showsSample = (source: Source | undefined, name: SampleName): boolean => {
  const sample = useSession.getState().samples[name];
  return Boolean(source && sample && sourceId(source) === sourceId(sample));
};

export const isSample = (source: Source): boolean =>
  (Object.keys(useSession.getState().samples) as SampleName[]).some((name) => showsSample(source, name));

export function showSamples(...names: SampleName[]): void {
  addFiles(names.flatMap((name) => useSession.getState().samples[name] ?? []));
  fitAll();
}

export function startLesson({ sample, tab, preset, trap }: Lesson): void {
  showSamples(sample);
  applyPreset(tab, preset, trap && { op: trap.op, [trap.setting]: trap.value });
}

function removeTrap(draft: Document, { setting, value }: NonNullable<Lesson['trap']>): void {
  for (const { step, link } of everyPaneOf(draft).flatMap(({ steps }) => steps)) {
    if (link && (step as Settings)[setting] === value) Object.assign(step, { [setting]: undefined });
  }
}

export function endLessonsWithTheirSamples(): void {
  useDocument.subscribe((now, before) => {
    // A workspace that is loaded brings its own settings.
    if (now.files === before.files || now.arrangements !== before.arrangements) return;
    for (const { sample, trap } of LESSONS) {
      const lists = ({ files }: Document): boolean => files.some(({ source }) => showsSample(source, sample));
      if (trap && lists(before) && !lists(now)) withoutUndo(() => edit((document) => removeTrap(document, trap)));
    }
  });
}
