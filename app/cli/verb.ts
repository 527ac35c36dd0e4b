// What every verb shares: the backend, timings, and printing as text or JSON.

import type { Command } from 'commander';
import * as z from 'zod';
import { type Evaluator, withEvaluator } from '../engine/evaluator.ts';
import { distinctNotes, type Note } from '../model/notes.ts';
import { BACKEND_CHOICES, type BackendChoice } from '../model/queries.ts';
import type { Compute } from '../runtime/compute.ts';
import { isStandardOutput, STANDARD_ERROR, STANDARD_OUTPUT } from '../system/streams.ts';
import { addOptions, type Options } from './schema-options.ts';
import { print } from './terminal.ts';
import { inWords } from './wording.ts';

type Phase = 'readMs' | 'computeMs' | 'writeMs';

export interface Run {
  evaluator: Evaluator;
  compute: Compute;
  /** Counts the time of `work` towards a phase, less that of any which starts later. Any other time is computing. */
  timed<T>(phase: Phase, work: () => Promise<T>): Promise<T>;
}

export interface Outcome {
  /** The verb's own fields of `--json`. */
  json: Record<string, unknown>;
  /** Lines, whose control characters are printed as escapes. */
  text: readonly string[];
  /** Go to standard error, or into `--json`. */
  notes?: readonly Note[];
  /** Exit status 1. */
  differs?: boolean;
}

const COMMON = {
  backend: z.enum(BACKEND_CHOICES).default('auto').describe('where to compute'),
  json: z.boolean().describe('print one JSON object'),
};

/** A verb with `--backend` and `--json`. Its action should end in `runVerb`. */
export function addVerb(program: Command, usage: string, description: string): Command {
  return addOptions(program.command(usage).description(description), COMMON);
}

const rounded = (milliseconds: number): number => Math.round(milliseconds * 100) / 100;

/** `showsKind` is for a verb that prints or draws the kind of data, which is then guessed where no file states it. */
export async function runVerb(
  options: Options,
  work: (run: Run) => Promise<Outcome>,
  { showsKind = false } = {},
): Promise<void> {
  const startMs = performance.now();
  const spent = { readMs: 0, computeMs: 0, writeMs: 0 };
  const running: { phase: Phase }[] = [];
  let since = startMs;
  const charge = (): void => {
    const [latest, now] = [running.at(-1), performance.now()];
    if (latest) spent[latest.phase] += now - since;
    since = now;
  };
  const timed: Run['timed'] = (phase, part) => {
    const entry = { phase };
    charge();
    running.push(entry);
    return part().finally(() => {
      charge();
      running.splice(running.indexOf(entry), 1);
    });
  };
  const {
    json,
    text,
    notes = [],
    differs,
    status,
  } = await withEvaluator(
    { backend: options.backend as BackendChoice | undefined, guessesKinds: showsKind },
    async (evaluator) => ({
      ...(await work({ evaluator, compute: evaluator.compute, timed })),
      status: evaluator.compute.status,
    }),
  );
  const timings = {
    startMs: rounded(startMs),
    readMs: rounded(spent.readMs),
    computeMs: rounded(Math.max(performance.now() - startMs - spent.readMs - spent.writeMs, 0)),
    writeMs: rounded(spent.writeMs),
  };
  process.exitCode = differs ? 1 : 0;
  const { backend, device, reason } = status;
  const sentences = distinctNotes(notes).map(inWords);
  // Text must not end up inside an image that goes to standard output.
  const outputs = [options.output, options.voronoi, options.diff, options.perFrame, options.junit].filter(
    (path) => typeof path === 'string',
  );
  const answer = outputs.some(isStandardOutput) ? STANDARD_ERROR : STANDARD_OUTPUT;
  if (options.json) {
    return print(answer, [
      JSON.stringify({ ...json, notes: sentences, backend, device, backendReason: reason, timings }),
    ]);
  }
  await print(
    STANDARD_ERROR,
    sentences.map((sentence) => `Note: ${sentence}`),
  );
  await print(answer, [...text, `Backend: ${backend}, ${device} (${reason})`]);
}
