// Asking the engine from a component.

import { useEffectEvent, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { type Problem, problemOf, UserError } from '../../app/model/errors.ts';
import type { CallInput, CallResult } from '../../app/model/messages.ts';
import type { QueryName } from '../../app/model/queries.ts';
import type { Document } from '../../app/model/workspace.ts';
import { query } from '../host/bridge.ts';
import { useDocument } from '../state/document.ts';
import { useSession } from '../state/session.ts';
import { questionKey, sourceIdsIn, versionsOf } from '../state/versions.ts';
import { Latest, type Outcome } from './latest.ts';

export interface Task<Value> {
  /** While `busy`, the answer to an earlier question. */
  value?: Value | undefined;
  error?: Problem | undefined;
  busy: boolean;
  /** Busy, and not waiting for a drag to end. */
  running: boolean;
  /** Changes with each answer. */
  answered: string | undefined;
  cancel(): void;
  retry(): void;
}

export interface TaskOptions<Input = never> {
  /** For work on the whole image: wait until a drag has ended and the input has come to rest. */
  settled?: boolean;
  /** The input that a document gives. The work then starts with an edit, and goes on while the page renders. */
  inputFor?(document: Document): Input | undefined;
}

const SETTLE_MS = 200;
const CANCELLED = problemOf(new UserError('cancelled', 'Cancelled.'));

/** Runs again whenever `input`, which is plain data, or a source that it names changes. Without input there is nothing to do. */
export function useTask<Input, Value>(
  input: Input | undefined,
  run: (input: Input, signal: AbortSignal) => Promise<Value>,
  { settled = false, inputFor }: TaskOptions<Input> = {},
): Task<Value> {
  const [outcome, setOutcome] = useState<Outcome<Value>>();
  // React's scheduler would let a frame that is due go first, without the answer.
  const [latest] = useState(() => new Latest<Value>((answer) => flushSync(() => setOutcome(answer))));
  const [attempt, setAttempt] = useState(0);
  const ids = sourceIdsIn(input);
  useSession((session) => versionsOf(session, ids));
  const keyOf = (given: Input | undefined): string | undefined =>
    given === undefined ? undefined : questionKey([given, attempt]);
  const key = keyOf(input);
  const busy = key !== undefined && outcome?.key !== key;
  const held = useSession((session) => settled && session.dragging);

  function ask(given: Input | undefined): void {
    const wanted = keyOf(given);
    if (wanted === undefined || wanted === outcome?.key) latest.stop();
    else latest.want({ key: wanted, run: (signal) => run(given as Input, signal) });
  }
  const askRendered = useEffectEvent((_key: string | undefined) => ask(input));
  const askEdited = useEffectEvent((document: Document) => inputFor && ask(inputFor(document)));
  const followsEdits = inputFor !== undefined;

  useLayoutEffect(() => {
    if (!settled) return askRendered(key);
    latest.stop();
    if (held) return;
    const timer = setTimeout(() => askRendered(key), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key, held, settled, latest]);
  useLayoutEffect(() => (followsEdits ? useDocument.subscribe(askEdited) : undefined), [followsEdits]);
  useLayoutEffect(() => () => latest.stop(), [latest]);

  return {
    ...(key !== undefined && { value: outcome?.value, error: outcome?.error }),
    busy,
    running: busy && !held,
    answered: outcome?.key,
    cancel() {
      latest.stop();
      if (key !== undefined) setOutcome({ key, error: CANCELLED });
    },
    retry: () => setAttempt(attempt + 1),
  };
}

export function useQuery<Name extends QueryName>(
  name: Name,
  params: CallInput<Name> | undefined,
  options?: TaskOptions,
): Task<CallResult<Name>> {
  return useTask(params, (given, signal) => query(name, given, { signal }), options);
}
