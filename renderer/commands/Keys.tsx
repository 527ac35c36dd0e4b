import type { ReactNode } from 'react';
import { keyNames } from './command.ts';

export function Keys({ keys }: { keys: string | undefined }): ReactNode {
  if (!keys) return null;
  return (
    <span className="keys">
      {keyNames(keys).map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
    </span>
  );
}
