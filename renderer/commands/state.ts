import { useSyncExternalStore } from 'react';
import { history, useDocument } from '../store/document.ts';
import { useSession } from '../store/session.ts';
import { useReadings, useShown } from '../store/shown.ts';
import { useViewing } from '../store/viewing.ts';
import { type Command, isEnabled } from './command.ts';

/** Calls back whenever a command may have become enabled or checked. */
export function onCommandStateChange(listener: () => void): () => void {
  const stores = [useDocument, history, useSession, useViewing, useShown, useReadings];
  const stops = stores.map((store) => store.subscribe(listener));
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
