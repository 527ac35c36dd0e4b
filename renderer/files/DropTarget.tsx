import { type ReactNode, useEffect, useState } from 'react';
import { openDropped } from '../host/bridge.ts';

/** Takes files that are dropped anywhere on the window. */
export function DropTarget(): ReactNode {
  const [dropping, setDropping] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (name: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => unknown): void =>
      window.addEventListener(name, listener, { signal: listening.signal });
    listen('dragover', (event) => {
      event.preventDefault();
      setDropping(event.dataTransfer?.types.includes('Files') ?? false);
    });
    listen('dragleave', ({ relatedTarget }) => relatedTarget || setDropping(false));
    listen('drop', (event) => {
      event.preventDefault();
      setDropping(false);
      if (event.dataTransfer?.files.length) openDropped(event.dataTransfer.files);
    });
    return () => listening.abort();
  }, []);
  return dropping && <div className="drop-target">Drop images, raw dumps, folders or a workspace</div>;
}
