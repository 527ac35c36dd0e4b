import type { ReactNode } from 'react';

/** Shorter names fit wherever names stand. */
const LONG = 16;
/** Long runs of a name without a digit, short of its extension and of the folders that tell it from others. */
const WORDS = /([^\d/\\.]{7,})(?![^/\\]*[/\\])/;

/** A file's name. Where it does not fit, its words give way, and its numbers and extension stay. */
export function Name({ text, title }: { text: string; title?: string }): ReactNode {
  const parts = text.length > LONG ? text.split(WORDS) : [text];
  return (
    <span className="name" title={title}>
      {parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part is known by its place.
        <span key={index} data-words={index % 2 === 1}>
          {part}
        </span>
      ))}
    </span>
  );
}
