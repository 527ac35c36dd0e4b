// Which bindings a key press stands for, on any keyboard layout. A binding names keys as a US keyboard has them.

export type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** Layouts differ in which of these need Shift, so it does not count. */
const SIGNS: Partial<Record<string, string>> = {
  '=': 'Equal',
  '+': 'Equal',
  '-': 'Minus',
  '[': 'BracketLeft',
  ']': 'BracketRight',
  ',': 'Comma',
  '.': 'Period',
  '/': 'Slash',
  '\\': 'Backslash',
  '`': 'Backquote',
};

/** Every digit is printed where a US keyboard has it. A letter that no binding can name goes by its place too. */
function goesByPlace({ key, code }: Press): boolean {
  if (code.startsWith('Digit')) return !/^\d$/.test(key);
  return /^[\p{L}\p{M}]$/u.test(key) && !/^[a-z]$/i.test(key) && (code.startsWith('Key') || !/\p{sc=Latin}/u.test(key));
}

/** Best first, each as `$mod+Alt+Shift+KeyZ` with the modifiers that are held. */
export function bindingsOf(press: Press): string[] {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = press;
  const held = `${ctrlKey || metaKey ? '$mod+' : ''}${altKey ? 'Alt+' : ''}`;
  const shifted = held + (shiftKey ? 'Shift+' : '');
  function typed(): string {
    if (/^[a-z]$/i.test(key)) return `${shifted}Key${key.toUpperCase()}`;
    if (/^\d$/.test(key)) return `${held}Digit${key}`;
    if (key === ' ') return `${shifted}Space`;
    return key.length > 1 ? shifted + key : held + (SIGNS[key] ?? key);
  }
  if (!goesByPlace(press)) return [typed()];
  // A French keyboard has the minus on its 6. Alone it is the minus, and with Ctrl or Alt the digit.
  return held ? [shifted + code, typed()] : [typed(), shifted + code];
}
