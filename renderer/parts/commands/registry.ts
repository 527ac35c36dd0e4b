// The one list of commands, which the shell fills from the features.
import { useSyncExternalStore } from 'react';
import { type Command, isEnabled } from './command.ts';

interface Store {
  subscribe(listener: () => void): () => void;
}

/** What a feature brings to the window, beside the panels that it exports. */
export interface Feature {
  commands: Command[];
  /** The stores that its commands read to say whether they are enabled or checked. */
  stores?: Store[];
  /** Runs before the document is filled. */
  start?(): void;
}

const features: Feature[] = [];

export function addFeature(feature: Feature): void {
  features.push(feature);
  // Menus and the palette find a command by its id, so a second one would run the first.
  const twice = allCommands().find((command) => commandNamed(command.id) !== command);
  if (twice) throw new Error(`There are two commands ${twice.id}.`);
  feature.start?.();
}

export const allCommands = (): Command[] => features.flatMap(({ commands }) => commands);

export function commandNamed(id: string): Command {
  const command = allCommands().find((candidate) => candidate.id === id);
  if (!command) throw new Error(`There is no command ${id}.`);
  return command;
}

/** Calls back whenever a command may have become enabled or checked. */
export function onCommandStateChange(listener: () => void): () => void {
  const stops = features.flatMap(({ stores = [] }) => stores.map((store) => store.subscribe(listener)));
  return () => {
    for (const stop of stops) stop();
  };
}

export function useCommandState(command: Command): { enabled: boolean; checked: boolean | undefined } {
  return {
    enabled: useSyncExternalStore(onCommandStateChange, () => isEnabled(command)),
    checked: useSyncExternalStore(onCommandStateChange, () => command.checked?.()),
  };
}
