import { ImageCache } from '../engine/cache.ts';
import { Evaluator, type Resources } from '../engine/evaluator.ts';
import { normsOf } from '../engine/norms.ts';
import { rankFilters } from '../engine/rank-filters.ts';
import { shownInfo } from '../engine/view/describe.ts';
import { nextNonFinite } from '../engine/view/next-non-finite.ts';
import { probe, profile, samplesOf } from '../engine/view/probe.ts';
import { render } from '../engine/view/render.ts';
import { summary, tiles } from '../engine/view/sheets.ts';
import { listedChannels } from '../model/channel-summary.ts';
import { checkInside } from '../model/geometry.ts';
import { invalidOf } from '../model/image.ts';
import { type Note, note } from '../model/notes.ts';
import type { BackendChoice, BackendStatus, Query, QueryName, QueryResults } from '../model/queries.ts';
import { cudaBytes, onCpu, onDeviceFull, requireBackend, tryCuda } from '../runtime/backend.ts';
import { Compute, type Context } from '../runtime/compute.ts';
import { isFault } from '../runtime/faults.ts';
import { memoryBudget, onMemoryShort } from '../runtime/memory.ts';
import { infoOf } from '../runtime/planes.ts';
import { maskOf } from '../steps/masks.ts';
import { pairUp } from '../steps/pairing.ts';
import { statisticsOf } from '../steps/statistics.ts';
import { answerCompare, type OnProgress } from './compare.ts';

type Answers = {
  [Name in QueryName]: (
    evaluator: Evaluator,
    query: Query<Name>,
    onProgress?: OnProgress,
  ) => Promise<QueryResults[Name]>;
};

const ANSWERS: Answers = {
  backend: async ({ compute }) => compute.status,
  guessLayouts: ({ sources }, { path, format }) => sources.guessLayouts({ path }, format),
  describe: async (evaluator, { recipe, measured }) =>
    measured ? shownInfo(evaluator, await evaluator.plan(recipe)) : infoOf(await evaluator.describe(recipe)),
  render,
  nextNonFinite,
  probe,
  samples: async (evaluator, { recipe, region, channel }) =>
    samplesOf(evaluator, await evaluator.plan(recipe), region, channel),
  profile,
  async statistics(evaluator, { recipe, region, channel }) {
    const whole = await evaluator.evaluate(recipe);
    const listed = listedChannels(whole, channel);
    const image = {
      ...whole,
      planes: whole.planes.filter(({ channels }) => channels.some((name) => listed.includes(name))),
    };
    if (region) checkInside('The region', region, image);
    return statisticsOf(evaluator.compute, image, region, invalidOf(image));
  },
  async norms(evaluator, { actual, reference, mask, options }) {
    const { compute } = evaluator;
    const pair = await pairUp(compute, await evaluator.evaluate(actual), await evaluator.evaluate(reference));
    return normsOf(
      compute,
      pair,
      options,
      mask && (await maskOf(compute, await evaluator.evaluate(mask), pair.reference)),
    );
  },
  summary,
  tiles,
  compare: answerCompare,
  rankFilters: async (evaluator, { recipe, shift }) =>
    rankFilters(evaluator.compute, await evaluator.evaluate(recipe), shift),
};

export interface WorkbenchOptions {
  backend?: BackendChoice | undefined;
  /** Told once if the GPU fills up, and once if it fails. */
  onNotice?: (notice: Note) => void;
  /** For cached images. By default a third of the memory that we may use, and no more than half of the GPU's. */
  budgetBytes?: number;
}

/** Whose question it is, and how urgent. Every read asks `sources` first, so the cache gives nobody another's file. */
export type Asking = Omit<Resources, 'cache'> & Pick<Context, 'priority' | 'signal'>;

/** The engine that all clients share: it keeps each step's result, on the GPU if there is one. */
export class Workbench {
  readonly choice: BackendChoice;
  private status: BackendStatus = onCpu('CUDA is starting');
  private readonly started: Promise<void>;
  private cache: ImageCache = this.emptyCache();
  private readonly stops = [
    onMemoryShort((place, bytes) => this.cache.giveBack(place, bytes)),
    onDeviceFull(() => this.tell('The GPU is full, so work runs on the CPU whenever there is no room for it.')),
  ];

  constructor(private readonly options: WorkbenchOptions = {}) {
    this.choice = options.backend ?? 'auto';
    this.started = (this.choice === 'auto' ? tryCuda() : requireBackend(this.choice)).then((status) => {
      this.status = status;
    });
    this.started.catch(() => {}); // Every request reports it.
  }

  get cachedBytes(): number {
    return this.cache.bytes;
  }

  async answer<Name extends QueryName>(
    name: Name,
    query: Query<Name>,
    asking: Asking,
    onProgress?: OnProgress,
  ): Promise<QueryResults[Name]> {
    const work = (evaluator: Evaluator): Promise<QueryResults[Name]> => ANSWERS[name](evaluator, query, onProgress);
    // A verdict is of the files as they now are, and of the samples that a suite gets on any machine.
    if (name === 'compare') return this.runOn(onCpu('it is a verdict'), work, { ...asking, lastGood: undefined });
    if (name === 'backend') await this.started;
    return this.run(work, asking);
  }

  /** With `auto`, work begins on the CPU while CUDA starts. */
  async run<T>(work: (evaluator: Evaluator) => Promise<T>, asking: Asking): Promise<T> {
    if (this.choice !== 'auto') await this.started;
    return this.runOn(this.status, work, asking);
  }

  close(): void {
    for (const stop of this.stops) stop();
    this.cache.clear();
  }

  /** After a fault of the GPU, the work is repeated on the CPU. */
  private async runOn<T>(
    status: BackendStatus,
    work: (evaluator: Evaluator) => Promise<T>,
    asking: Asking,
  ): Promise<T> {
    const { cache } = this;
    const { priority, signal, ...resources } = asking;
    const compute = new Compute({ status, priority, signal, unasked: priority === 'background' });
    const evaluator = new Evaluator(compute, { ...resources, cache });
    try {
      return await evaluator.compute.use(() => work(evaluator));
    } catch (error) {
      if (!isFault(error, 'device-failed') || (this.status.backend === 'cpu' && cache === this.cache)) throw error;
      if (cache === this.cache) this.leaveDevice(error.message);
      return await this.runOn(this.status, work, asking);
    } finally {
      if (cache !== this.cache) cache.clear();
    }
  }

  private emptyCache(): ImageCache {
    const deviceShare = (): number => (this.status.backend === 'cuda' ? cudaBytes() / 2 : Infinity);
    return new ImageCache(() => this.options.budgetBytes ?? Math.min(memoryBudget() / 3, deviceShare()));
  }

  /** Images on a failed GPU are lost, but their recipes make them again. */
  private leaveDevice(cause: string): void {
    this.status = onCpu(`CUDA failed: ${cause}`);
    this.cache = this.emptyCache();
    this.tell(`The work has moved to the CPU, because ${cause}.`);
  }

  private tell(text: string): void {
    this.options.onNotice?.(note('on-cpu', text));
  }
}
