// Asking the engine from a component.

import { useEffectEvent, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { CallInput, CallResult } from '../../app/model/messages.ts';
import type { QueryName } from '../../app/model/queries.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { query } from '../host/bridge.ts';
import { useSession } from '../state/session.ts';
import type { Stage } from '../state/stages.ts';
import { type Job, Latest, type Outcome } from './latest.ts';
import { stageOf } from './stages.ts';

export interface Task<Value> {
  /** While `busy`, the answer to an earlier question. */
  value?: Value | undefined;
  error?: string | undefined;
  busy: boolean;
  /** Busy, and not waiting for a drag to end. */
  running: boolean;
  /** Changes with each answer. */
  answered: string | undefined;
  cancel(): void;
  retry(): void;
}

export interface TaskOptions {
  /** For work on the whole image: wait until a drag has ended and the input has come to rest. */
  settled?: boolean;
}

const SETTLE_MS = 200;
export const CANCELLED = 'Cancelled.';

/** Runs again whenever `input`, which is plain data, or a file changes. Without input there is nothing to do. */
export function useTask<Input, Value>(
  input: Input | undefined,
  run: (input: Input, signal: AbortSignal) => Promise<Value>,
  { settled = false }: TaskOptions = {},
): Task<Value> {
  const [outcome, setOutcome] = useState<Outcome<Value>>();
  // React's scheduler would let a frame that is due go first, without the answer.
  const [latest] = useState(() => new Latest<Value>((answer) => flushSync(() => setOutcome(answer))));
  const [attempt, setAttempt] = useState(0);
  const revision = useSession((session) => session.revision);
  const key = input === undefined ? undefined : JSON.stringify([input, revision, attempt]);
  const busy = key !== undefined && outcome?.key !== key;
  const held = useSession((session) => settled && session.dragging);
  const jobFor = useEffectEvent((key: string): Job<Value> | undefined =>
    busy ? { key, run: (signal) => run(input as Input, signal) } : undefined,
  );

  useLayoutEffect(() => {
    const job = key !== undefined && !held && jobFor(key);
    if (!job || settled) latest.stop();
    if (!job) return;
    if (!settled) return latest.want(job);
    const timer = setTimeout(() => latest.want(job), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key, held, settled, latest]);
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

export const useStage = (recipe: Recipe | undefined): Stage | undefined => useTask(recipe, stageOf).value;
