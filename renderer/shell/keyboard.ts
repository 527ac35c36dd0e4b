import { type Command, isEnabled, runCommand } from '../parts/commands/command.ts';
import { allCommands } from '../parts/commands/registry.ts';
import { useSession } from '../state/session.ts';
import { bindingsOf } from './bindings.ts';

const EDITING = /^\$mod\+(Key[ACVX]|(Shift\+)?(Arrow.*|Backspace|Delete|Home|End))$/;
/** These edit text only while something is being typed. */
const UNDOING = /^\$mod\+(Shift\+)?Key[YZ]$/;

/** Whether the focused control has its own use for a key. */
function isTaken(event: KeyboardEvent, bindings: string[]): boolean {
  const target = event.target as HTMLElement;
  if (event.defaultPrevented || target.closest('[role=dialog], [role=menu], option, .slider:active')) return true;
  const plain = !event.ctrlKey && !event.metaKey;
  if (target.matches('input, textarea')) {
    if (plain) return !event.altKey && !/^F\d+$/.test(event.key);
    return bindings.some((each) => EDITING.test(each) || (UNDOING.test(each) && target.dataset.typing !== 'false'));
  }
  if (target.matches('select') && /^Arrow(Up|Down)$/.test(event.key)) return plain;
  return plain && /^( |Enter)$/.test(event.key) && target.matches('button, select');
}

function commandFor(bindings: string[]): Command | undefined {
  const boundTo = (binding: string): Command[] =>
    allCommands().filter(({ keys, otherKeys }) => keys === binding || otherKeys?.includes(binding));
  const enabled = (bindings.map(boundTo).find((bound) => bound.length > 0) ?? []).filter(isEnabled);
  return enabled.find(({ precedes }) => precedes) ?? enabled.at(-1);
}

function setFlipped(flipped: boolean): void {
  if (useSession.getState().flipped !== flipped) useSession.setState({ flipped });
}

function onKeyDown(event: KeyboardEvent): void {
  const bindings = bindingsOf(event);
  const taken = isTaken(event, bindings);
  // Shift flips only while it is held alone, and not where it makes a slider's steps larger.
  const sliding = (event.target as HTMLElement).role === 'slider' && !useSession.getState().hovered;
  setFlipped(event.key === 'Shift' && !taken && !sliding && !event.ctrlKey && !event.metaKey && !event.altKey);
  if (event.key === 'Escape' && event.target instanceof HTMLInputElement) event.target.blur();
  const command = !taken && commandFor(bindings);
  if (!command) return;
  event.preventDefault();
  if (!(event.repeat && command.once)) void runCommand(command);
}

export function listenToKeys(): void {
  window.addEventListener('keydown', onKeyDown);
  window.addEventListener('keyup', ({ key }) => key === 'Shift' && setFlipped(false));
  window.addEventListener('blur', () => setFlipped(false));
}
