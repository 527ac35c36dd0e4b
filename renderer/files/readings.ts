import type { OpenFile, Reading } from '../../app/model/workspace.ts';
import { request } from '../host/bridge.ts';
import { useDocument } from '../state/document.ts';

const readingOf = ({ source, assume }: OpenFile): Reading => ({ raw: source.raw, axes: source.axes, assume });

/** The host hears of each change to how a listed file is read, undo included, and so reopens it as it was left. */
export function rememberReadings(): void {
  useDocument.subscribe((now, before) => {
    if (now.files === before.files) return;
    const earlier = new Map(before.files.map((file) => [file.id, file]));
    for (const file of now.files) {
      const [was, reading] = [earlier.get(file.id), readingOf(file)];
      if (!was || was === file || JSON.stringify(readingOf(was)) === JSON.stringify(reading)) continue;
      void request('rememberReading', { path: file.source.path, reading });
    }
  });
}
