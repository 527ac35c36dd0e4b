// What is typed in a field takes effect when the field is left. Whatever else the user does must not overtake it.

/** A field says with `data-typing` that it holds text which has not taken effect. */
export const typingField = (): HTMLInputElement | null => document.querySelector('input[data-typing=true]:focus');

/** The field keeps the focus, so that the keys which follow do not turn into commands. */
export function commitTyping(): void {
  const field = typingField();
  field?.blur();
  field?.focus();
}

/** Tabs and menus act on the press, and so before the focus moves. */
export function commitTypingOnPress(): void {
  const onPress = ({ target }: Event): unknown => target !== typingField() && typingField()?.blur();
  window.addEventListener('pointerdown', onPress, { capture: true });
}
