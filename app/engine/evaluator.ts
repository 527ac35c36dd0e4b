// The one way from a recipe to an image, for the window, the command line and the library.

import type { Rect } from '../model/geometry.ts';
import type { ImageInfo, StaleFile } from '../model/image.ts';
import type { BackendChoice } from '../model/queries.ts';
import { settledSource } from '../model/reading.ts';
import { definitionOf, describeStep, type Recipe, referenceOf, type Step } from '../model/recipe.ts';
import { type Source, sourceId, sourceKey } from '../model/source.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, type Context, together, withCompute } from '../runtime/compute.ts';
import { Sources, type SourcesOptions } from '../sources/index.ts';
import type { ImageCache } from './cache.ts';
import { imageNode, type Node, Puller, stepNode } from './graph.ts';
import type { LastGoodVersions } from './last-good.ts';

export interface Resources {
  sources: Sources;
  /** Keeps sources and the results of steps between requests. */
  cache?: ImageCache | undefined;
  /** With a cache, lets a broken file's last good picture stand in for it. Never give it to a verdict or an export. */
  lastGood?: LastGoodVersions | undefined;
}

type Start = (evaluator: Evaluator) => Promise<Node>;

let imagesApplied = 0;

/** The images that it gives belong to its `compute`. */
export class Evaluator {
  readonly puller: Puller;

  /** `stale` gathers, by id, the sources whose last good picture was used. */
  constructor(
    readonly compute: Compute,
    private readonly resources: Resources,
    readonly stale = new Map<string, StaleFile>(),
  ) {
    this.puller = new Puller(resources.cache);
  }

  get sources(): Sources {
    return this.resources.sources;
  }

  /** The same evaluator, for images that should belong to other work. */
  on(compute: Compute): Evaluator {
    return new Evaluator(compute, this.resources, this.stale);
  }

  /** Frees what `work` evaluates as soon as it ends. */
  scoped<T>(work: (evaluator: Evaluator) => Promise<T>): Promise<T> {
    return this.compute.scoped((compute) => work(this.on(compute)));
  }

  /** From headers alone, and so without what only the samples can tell. */
  async describe(recipe: Recipe): Promise<ImageInfo> {
    let info = await this.sources.describe(recipe.source);
    const source = await this.settled(recipe, info);
    if (source !== recipe.source) info = await this.sources.describe(source);
    for (const step of recipe.steps) {
      const reference = referenceOf(step);
      info = describeStep(step, info, reference && (await this.describe(reference)));
    }
    return info;
  }

  /** With a region, only what that takes is computed. */
  evaluate({ source, steps }: Recipe, region?: Rect): Promise<Image> {
    const all: Step[] = region ? [...steps, { op: 'crop', rect: region }] : steps;
    return this.make((evaluator) => evaluator.readFor({ source, steps }), all);
  }

  /** Recipes that start from layers of one group, which is then decompressed once. */
  async evaluateLayers(recipes: readonly Recipe[]): Promise<Image[]> {
    if (recipes.length < 2) return together(recipes.map((recipe) => this.evaluate(recipe)));
    const stored = await this.sources.readLayers(
      this.compute,
      recipes.map(({ source }) => source),
    );
    return together(recipes.map(({ steps }, index) => this.apply(stored[index] as Image, steps)));
  }

  apply(image: Image, steps: readonly Step[]): Promise<Image> {
    const node = imageNode(`image ${imagesApplied++}`, this.compute.hold(image));
    return this.make(async () => node, steps);
  }

  /** Reads the recipe's sources and runs the steps that measure, so that the description is complete. */
  plan({ source, steps }: Recipe): Promise<Node> {
    return this.planFrom((evaluator) => evaluator.readFor({ source, steps }), steps);
  }

  private make(start: Start, steps: readonly Step[]): Promise<Image> {
    return this.compute.step(async (compute) =>
      this.puller.pull(compute, await this.on(compute).planFrom(start, steps)),
    );
  }

  private async planFrom(start: Start, steps: readonly Step[]): Promise<Node> {
    const step = steps.at(-1);
    if (!step) return start(this);
    const planStep = async (evaluator: Evaluator): Promise<Node> => {
      const reference = referenceOf(step);
      const [input, second] = await together([
        evaluator.planFrom(start, steps.slice(0, -1)),
        reference && evaluator.plan(reference),
      ]);
      const name = definitionOf(step).usesPlane?.(step, input.info);
      return stepNode(step, [input, name === undefined ? second : stepNode({ op: 'plane', name }, [input])]);
    };
    if (!definitionOf(step).measures) return planStep(this);
    return this.scoped(async (inner) => {
      const node = await planStep(inner);
      const image = this.compute.hold(await this.puller.pull(inner.compute, node));
      return imageNode(node.key, image);
    });
  }

  /** The source that a recipe really starts from, given the description of its own. */
  settled(recipe: Recipe, stored: ImageInfo): Promise<Source> {
    return settledSource(recipe, stored, (source) => this.sources.describe(source));
  }

  private async readFor(recipe: Recipe): Promise<Node> {
    const node = await this.read(recipe.source);
    const source = await this.settled(recipe, node.info);
    return source === recipe.source ? node : this.read(source);
  }

  private async read(source: Source): Promise<Node> {
    const { sources, cache, lastGood } = this.resources;
    const make = (compute: Compute): Promise<Image> => sources.read(compute, source);
    if (!cache) return imageNode('', await this.compute.step(make));
    const load = async (key: string): Promise<Node> => imageNode(key, await cache.get(this.compute, key, make));
    const key = `${sourceKey(source)} ${await sources.versionOf(source)}`;
    if (!lastGood) return load(key);
    const { value, problem } = await lastGood.load(sourceKey(source), key, (each) => cache.has(each), load);
    if (problem) this.stale.set(sourceId(source), { path: sourceId(source), problem });
    return value;
  }
}

/** The options of `Sources` apply where none is given. */
export interface EvaluatorOptions extends Partial<Resources>, SourcesOptions, Pick<Context, 'priority' | 'signal'> {
  backend?: BackendChoice | undefined;
}

/** Without `sources` it may read any file, and closes what it opened. */
export async function withEvaluator<T>(
  { backend = 'auto', priority, signal, readsPipes = true, guessesKinds, ...given }: EvaluatorOptions,
  work: (evaluator: Evaluator) => Promise<T>,
): Promise<T> {
  const sources = given.sources ?? new Sources(undefined, { readsPipes, guessesKinds });
  try {
    return await withCompute(backend, (compute) => work(new Evaluator(compute, { ...given, sources })), {
      priority,
      signal,
    });
  } finally {
    if (!given.sources) await sources.close();
  }
}
