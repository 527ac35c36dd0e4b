// Our own samples, and the three traps that they teach.

import type { SampleName } from '../../app/model/messages.ts';
import type { Source } from '../../app/model/source.ts';
import type { Document, Tab } from '../../app/model/workspace.ts';
import { edit, useDocument, withoutUndo } from '../state/document.ts';
import { addFiles } from '../state/files.ts';
import { applyPreset } from '../state/panes.ts';
import { useSession } from '../state/session.ts';
import { changeStep } from '../state/steps.ts';
import { fitAll } from '../state/viewing.ts';

export interface Lesson {
  sample: SampleName;
  title: string;
  teaser: string;
  /** What is on show, and what to try. */
  text: string;
  tab: Tab;
  preset?: string;
  prepare?(): void;
  /** Takes back what `prepare` set, which would spoil any other file. */
  tidy?(draft: Document): void;
}

const TRAP_THRESHOLD = 1;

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
    prepare: () => changeStep('field', 0, { threshold: TRAP_THRESHOLD }),
    tidy({ arrangements }) {
      for (const { step } of arrangements.distance.panes.flatMap(({ steps }) => steps)) {
        if ('threshold' in step && step.threshold === TRAP_THRESHOLD) step.threshold = undefined;
      }
    },
  },
];

export const isSample = ({ path }: Source): boolean =>
  Object.values(useSession.getState().samples).some((sample) => sample.path === path);

export function showSamples(...names: SampleName[]): void {
  addFiles(names.flatMap((name) => structuredClone(useSession.getState().samples[name]) ?? []));
  fitAll();
}

export function startLesson({ sample, tab, preset, prepare }: Lesson): void {
  showSamples(sample);
  applyPreset(tab, preset);
  prepare?.();
}

export function endLessonsWithTheirSamples(): void {
  useDocument.subscribe((now, before) => {
    // A workspace that is loaded brings its own settings.
    if (now.files === before.files || now.arrangements !== before.arrangements) return;
    for (const { sample, tidy } of LESSONS) {
      const lists = ({ files }: Document): boolean =>
        files.some(({ source }) => source.path === useSession.getState().samples[sample]?.path);
      if (tidy && lists(before) && !lists(now)) withoutUndo(() => edit(tidy));
    }
  });
}
