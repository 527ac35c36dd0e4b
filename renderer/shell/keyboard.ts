import { matchKeyBindingPress, parseKeybinding } from 'tinykeys';
import { type Command, isEnabled, runCommand } from '../parts/commands/command.ts';
import { allCommands } from '../parts/commands/registry.ts';
import { useSession } from '../state/session.ts';

/** Keys that edit text, with Ctrl held. Undo joins them only while something is being typed. */
const EDITING_KEYS = /^([acvx]|Arrow.*|Backspace|Delete|Home|End)$/i;

/** Whether the focused control has its own use for a key. */
function isTaken(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  if (event.defaultPrevented || target.closest('[role=dialog], [role=menu], option, .slider:active')) return true;
  const plain = !event.ctrlKey && !event.metaKey;
  if (target.matches('input, textarea')) {
    return plain || EDITING_KEYS.test(event.key) || (/^[yz]$/i.test(event.key) && target.dataset.typing !== 'false');
  }
  if (target.matches('select') && /^Arrow(Up|Down)$/.test(event.key)) return plain;
  return plain && /^( |Enter)$/.test(event.key) && target.matches('button, select');
}

const isBound = ({ keys, otherKeys = [] }: Command, event: KeyboardEvent): boolean =>
  [keys, ...otherKeys].some(
    (binding) => binding && parseKeybinding(binding).some((press) => matchKeyBindingPress(event, press)),
  );

function setFlipped(flipped: boolean): void {
  if (useSession.getState().flipped !== flipped) useSession.setState({ flipped });
}

function onKeyDown(event: KeyboardEvent): void {
  const taken = isTaken(event);
  // Shift flips only while it is held alone, and not where it makes a slider's steps larger.
  const sliding = (event.target as HTMLElement).role === 'slider' && !useSession.getState().hovered;
  setFlipped(event.key === 'Shift' && !taken && !sliding && !event.ctrlKey && !event.metaKey && !event.altKey);
  if (event.key === 'Escape' && event.target instanceof HTMLInputElement) event.target.blur();
  const bound = taken ? [] : allCommands().filter((candidate) => isBound(candidate, event) && isEnabled(candidate));
  const command = bound.find(({ precedes }) => precedes) ?? bound.at(-1);
  if (!command) return;
  event.preventDefault();
  if (!(event.repeat && command.once)) void runCommand(command);
}

export function listenToKeys(): void {
  window.addEventListener('keydown', onKeyDown);
  window.addEventListener('keyup', ({ key }) => key === 'Shift' && setFlipped(false));
  window.addEventListener('blur', () => setFlipped(false));
}
