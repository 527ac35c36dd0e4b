import type { ReactNode } from 'react';

const KEY_NAMES: Partial<Record<string, string>> = {
  $mod: navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
  Equal: '+',
  Minus: '−',
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Period: '.',
};

/** A binding as the keys that are printed on a keyboard. */
export const keyNames = (keys: string): string[] =>
  keys.split('+').map((key) => KEY_NAMES[key] ?? key.replace(/^(Key|Digit)/, ''));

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
