import { totalmem } from 'node:os';
import { ImageCache } from '../engine/cache.ts';
import { Evaluator } from '../engine/evaluator.ts';
import { LastGoodVersions } from '../engine/last-good.ts';
import { normsOf } from '../engine/norms.ts';
import { rankFilters } from '../engine/rank-filters.ts';
import { shownInfo } from '../engine/view/describe.ts';
import { probe, profile, samplesOf } from '../engine/view/probe.ts';
import { render } from '../engine/view/render.ts';
import { checkInside } from '../model/geometry.ts';
import type { BackendChoice, BackendStatus, Query, QueryName, QueryResults } from '../model/queries.ts';
import { cudaBytes, onCpu, requireBackend, tryCuda } from '../runtime/backend.ts';
import { Compute } from '../runtime/compute.ts';
import { isFault } from '../runtime/faults.ts';
import { infoOf } from '../runtime/planes.ts';
import { Sources } from '../sources/index.ts';
import { maskOf } from '../steps/masks.ts';
import { pairUp } from '../steps/pairing.ts';
import { statisticsOf } from '../steps/statistics.ts';
import { answerCompare } from './compare.ts';

type Answers = { [Name in QueryName]: (evaluator: Evaluator, query: Query<Name>) => Promise<QueryResults[Name]> };

const ANSWERS: Answers = {
  backend: async ({ compute }) => compute.status,
  guessLayouts: ({ sources }, { path, format }) => sources.guessLayouts({ path }, format),
  describe: async (evaluator, { recipe, measured }) =>
    measured ? shownInfo(evaluator, await evaluator.plan(recipe)) : infoOf(await evaluator.describe(recipe)),
  render,
  probe,
  samples: async (evaluator, { recipe, region }) => samplesOf(evaluator, await evaluator.plan(recipe), region),
  profile,
  async statistics(evaluator, { recipe, region }) {
    const image = await evaluator.evaluate(recipe);
    if (region) checkInside('The region', region, image);
    return statisticsOf(evaluator.compute, image, region);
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
  compare: answerCompare,
  rankFilters: async (evaluator, { recipe, shift }) =>
    rankFilters(evaluator.compute, await evaluator.evaluate(recipe), shift),
};

export interface WorkbenchOptions {
  backend?: BackendChoice | undefined;
  /** Told when the work moves to the CPU. */
  onNotice?: (message: string) => void;
  /** For cached images. By default a third of the host's memory, and no more than half of the GPU's. */
  budgetBytes?: number;
}

/** The engine of a window: it keeps each step's result, on the GPU if there is one. */
export class Workbench {
  private status: BackendStatus = onCpu('CUDA is starting');
  private readonly started: Promise<void>;
  private cache: ImageCache = this.emptyCache();
  private readonly sources = new Sources();
  private readonly lastGood = new LastGoodVersions();

  constructor(private readonly options: WorkbenchOptions = {}) {
    const { backend = 'auto' } = options;
    this.started = (backend === 'auto' ? tryCuda() : requireBackend(backend)).then((status) => {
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
    signal?: AbortSignal,
  ): Promise<QueryResults[Name]> {
    if (name === 'backend') await this.started;
    return this.run((evaluator) => ANSWERS[name](evaluator, query), signal, name !== 'compare');
  }

  /** With `auto`, work begins on the CPU while CUDA starts. After a fault of the GPU it is repeated on the CPU. */
  async run<T>(work: (evaluator: Evaluator) => Promise<T>, signal?: AbortSignal, showsStale = true): Promise<T> {
    if ((this.options.backend ?? 'auto') !== 'auto') await this.started;
    const { cache } = this;
    const evaluator = new Evaluator(new Compute({ status: this.status, signal }), {
      sources: this.sources,
      cache,
      lastGood: showsStale ? this.lastGood : undefined,
    });
    try {
      return await evaluator.compute.use(() => work(evaluator));
    } catch (error) {
      if (!isFault(error, 'device-failed') || (this.status.backend === 'cpu' && cache === this.cache)) throw error;
      if (cache === this.cache) this.leaveDevice(error.message);
      return await this.run(work, signal, showsStale);
    } finally {
      if (cache !== this.cache) cache.clear();
    }
  }

  private emptyCache(): ImageCache {
    const deviceShare = (): number => (this.status.backend === 'cuda' ? cudaBytes() / 2 : Infinity);
    return new ImageCache(() => this.options.budgetBytes ?? Math.min(totalmem() / 3, deviceShare()));
  }

  /** Images on a failed GPU are lost, but their recipes make them again. */
  private leaveDevice(cause: string): void {
    this.status = onCpu(`CUDA failed: ${cause}`);
    this.cache = this.emptyCache();
    this.options.onNotice?.(`The work has moved to the CPU, because ${cause}.`);
  }
}
