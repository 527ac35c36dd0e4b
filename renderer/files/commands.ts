import { request } from '../host/bridge.ts';
import { type Behaviour, type Command, section } from '../parts/commands/command.ts';
import { currentFrame, stepFrames, togglePlaying } from '../parts/frames.ts';
import { notifySaved } from '../parts/notices.ts';
import { edit, useDocument } from '../state/document.ts';
import { currentFile, removeFile, setCurrent, setReference } from '../state/files.ts';
import { currentWorkspace } from '../state/saved.ts';
import { useSession } from '../state/session.ts';
import { LESSONS, showSamples, startLesson } from './samples.ts';

const browsing = (): boolean => useDocument.getState().tab !== 'review';
const isSequence = (): boolean => browsing() && (useSession.getState().frameCount > 1 || currentFrame() > 0);

const onCurrent = (run: (id: string) => unknown): Behaviour => ({
  enabled: () => browsing() && currentFile() !== undefined,
  run: () => run(currentFile()?.id as string),
});

/** `pick` gives an index in the list, from the current file's. */
function goToFile(pick: (index: number) => number): Behaviour {
  const target = (): string | undefined => {
    const { files, current } = useDocument.getState();
    return files[pick(files.findIndex(({ id }) => id === current))]?.id;
  };
  return { enabled: () => browsing() && target() !== undefined, run: () => setCurrent(target() as string) };
}

async function saveWorkspace(): Promise<void> {
  notifySaved(await request('saveWorkspace', { workspace: currentWorkspace() }));
}

const closeAll = (): void =>
  edit((document) => {
    Object.assign(document, { files: [], current: undefined, reference: undefined });
    document.scope.mask = undefined;
  });

export const FILE_COMMANDS: Command[] = [
  ...section('File', 'open', [
    { id: 'open', label: 'Open…', keys: '$mod+KeyO', run: () => request('choose', { kind: 'files' }) },
    {
      id: 'open-folder',
      label: 'Open folder…',
      keys: '$mod+Shift+KeyO',
      run: () => request('choose', { kind: 'folder' }),
    },
    { id: 'paste', label: 'Paste an image or files', keys: '$mod+KeyV', run: () => request('paste', {}) },
    { id: 'open-workspace', label: 'Open workspace…', run: () => request('choose', { kind: 'workspace' }) },
    { id: 'save-workspace', label: 'Save workspace…', keys: '$mod+KeyS', run: saveWorkspace },
    { id: 'close-file', label: 'Close the current file', keys: 'Delete', ...onCurrent(removeFile) },
    { id: 'close-all', label: 'Close all files', ...onCurrent(closeAll) },
  ]),
  ...section('Go', 'files', [
    { id: 'previous-file', label: 'Previous file', keys: 'ArrowUp', ...goToFile((index) => index - 1) },
    { id: 'next-file', label: 'Next file', keys: 'ArrowDown', ...goToFile((index) => index + 1) },
    ...Array.from({ length: 9 }, (_, index) => ({
      id: `file-${index + 1}`,
      label: `File ${index + 1}`,
      keys: `Digit${index + 1}`,
      ...goToFile(() => index),
    })),
    { id: 'set-reference', label: 'Make the current file the reference', keys: 'KeyB', ...onCurrent(setReference) },
  ]),
  ...section('Go', 'frames', [
    {
      id: 'previous-frame',
      label: 'Previous frame',
      keys: 'ArrowLeft',
      enabled: isSequence,
      run: () => stepFrames(-1),
    },
    { id: 'next-frame', label: 'Next frame', keys: 'ArrowRight', enabled: isSequence, run: () => stepFrames(1) },
    { id: 'play', label: 'Play or pause', keys: 'Space', enabled: isSequence, run: togglePlaying },
  ]),
  ...section('Help', 'samples', [
    { id: 'samples', label: 'Show the samples', run: () => showSamples('picture', 'twin') },
    ...LESSONS.map((lesson) => ({ id: lesson.sample, label: `Trap: ${lesson.title}`, run: () => startLesson(lesson) })),
  ]),
];
