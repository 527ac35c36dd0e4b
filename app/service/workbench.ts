import { totalmem } from 'node:os';
import { ImageCache } from '../engine/cache.ts';
import { normsOf } from '../engine/norms.ts';
import { rankFilters } from '../engine/rank-filters.ts';
import { Session, type Versions } from '../engine/session.ts';
import { probe, profile, samplesOf } from '../engine/view/probe.ts';
import { render } from '../engine/view/render.ts';
import { subjectOf } from '../engine/view/subject.ts';
import { guessLayouts } from '../formats/index.ts';
import { checkInside } from '../model/geometry.ts';
import type { BackendChoice, BackendStatus, Query, QueryName, QueryResults } from '../model/queries.ts';
import { isDeviceFault } from '../runtime/addon.ts';
import { cudaBytes, onCpu, requireBackend, tryCuda } from '../runtime/backend.ts';
import { Compute } from '../runtime/compute.ts';
import { maskOf } from '../steps/masks.ts';
import { pairUp } from '../steps/pairing.ts';
import { statisticsOf } from '../steps/statistics.ts';
import { answerCompare } from './compare.ts';

type Answers = { [Name in QueryName]: (session: Session, query: Query<Name>) => Promise<QueryResults[Name]> };

const ANSWERS: Answers = {
  backend: async ({ compute }) => compute.status,
  guessLayouts: (_, { path, format }) => guessLayouts(path, format),
  describe: async (session, { recipe }) => (await subjectOf(session, recipe)).info,
  render,
  probe,
  samples: async (session, { recipe, region }) => samplesOf(session, await subjectOf(session, recipe), region),
  profile,
  async statistics(session, { recipe, region }) {
    const image = await session.evaluate(recipe);
    if (region) checkInside('The region', region, image);
    return statisticsOf(session.compute, image, region);
  },
  async norms(session, { actual, reference, mask, options }) {
    const { compute } = session;
    const pair = await pairUp(compute, await session.evaluate(actual), await session.evaluate(reference));
    return normsOf(
      compute,
      pair,
      options,
      mask && (await maskOf(compute, await session.evaluate(mask), pair.reference)),
    );
  },
  compare: answerCompare,
  rankFilters: async (session, { recipe, shift }) =>
    rankFilters(session.compute, await session.evaluate(recipe), shift),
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
  private versions: Versions = new Map();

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
    return this.run((session) => ANSWERS[name](session, query), signal);
  }

  /** With `auto`, work begins on the CPU while CUDA starts. After a fault of the GPU it is repeated on the CPU. */
  async run<T>(work: (session: Session) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if ((this.options.backend ?? 'auto') !== 'auto') await this.started;
    const { cache } = this;
    const session = new Session(new Compute(this.status), cache, this.versions, signal);
    try {
      return await session.compute.use(() => work(session));
    } catch (error) {
      if (!isDeviceFault(error) || (this.status.backend === 'cpu' && cache === this.cache)) throw error;
      if (cache === this.cache) this.leaveDevice(error.message);
      return await this.run(work, signal);
    } finally {
      session.close();
      if (cache !== this.cache) cache.clear();
    }
  }

  /** Reads a changed file again. False while it cannot be read, and its last good picture stays. */
  reload(path: string): Promise<boolean> {
    const names = [...this.versions.keys()].map((name) => JSON.parse(name) as [string, string | null, number]);
    const [, raw, frame] = names.findLast(([known]) => known === path) ?? [];
    if (frame === undefined) return Promise.resolve(true);
    return this.run(async (session) => !(await session.read({ path, raw: raw ?? undefined, frame })).stale).catch(
      () => false,
    );
  }

  private emptyCache(): ImageCache {
    const deviceShare = (): number => (this.status.backend === 'cuda' ? cudaBytes() / 2 : Infinity);
    return new ImageCache(() => this.options.budgetBytes ?? Math.min(totalmem() / 3, deviceShare()));
  }

  /** Images on a failed GPU are lost, but their recipes make them again. */
  private leaveDevice(cause: string): void {
    this.status = onCpu(`CUDA failed: ${cause}`);
    this.cache = this.emptyCache();
    this.versions = new Map();
    this.options.onNotice?.(`The work has moved to the CPU, because ${cause}.`);
  }
}
