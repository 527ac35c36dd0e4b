// Every kernel, codec call and download starts here. native/core/queue.h and parallel.h keep to the order.
import { addon } from './addon.ts';
import { isFault } from './faults.ts';
import { makeRoom, memoryBudget, noMemory } from './memory.ts';

/** `screen` is for what the user is looking at, and `background` for what nobody waits on. */
export const PRIORITIES = ['screen', 'normal', 'background'] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Urgency {
  /** Change it with `raisePriority`, which reaches the calls that have already started. */
  priority?: Priority | undefined;
  signal?: AbortSignal | undefined;
}

/** The calls in the addon, by ticket. */
const calls = new Map<number, Urgency>();
let lastTicket = 0;

function cancelAborted(): void {
  for (const [ticket, { signal }] of calls) if (signal?.aborted) addon.cancel(ticket);
}

/** Makes all work under `urgency` at least this urgent, also what is queued or running. */
export function raisePriority(urgency: Urgency, priority: Priority): void {
  if (PRIORITIES.indexOf(priority) >= PRIORITIES.indexOf(urgency.priority ?? 'normal')) return;
  urgency.priority = priority;
  for (const [ticket, owner] of calls) if (owner === urgency) addon.setPriority(ticket, priority);
}

/**
 * `start` calls the addon without waiting first, and is repeated if a cache made room for it.
 * After an abort this rejects with the signal's reason, once the addon has let go of the call's memory and files.
 */
export async function schedule<T>(urgency: Urgency, start: () => Promise<T>): Promise<T> {
  const { signal } = urgency;
  signal?.throwIfAborted();
  // A signal keeps one copy of a listener, however often that is added.
  signal?.addEventListener('abort', cancelAborted);
  memoryBudget();
  const ticket = ++lastTicket;
  calls.set(ticket, urgency);
  try {
    return await addon.withTicket(ticket, urgency.priority ?? 'normal', start);
  } catch (error) {
    signal?.throwIfAborted();
    if (isFault(error, 'no-memory')) {
      if (!makeRoom('host', error.bytes)) throw noMemory(undefined, error.bytes);
    } else if (!isFault(error, 'device-full') || !makeRoom('device', error.bytes)) throw error;
    return schedule(urgency, start);
  } finally {
    calls.delete(ticket);
  }
}
