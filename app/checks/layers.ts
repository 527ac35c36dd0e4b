// A comparison of sources that name no layer covers all their layers.
import type { Evaluator } from '../engine/evaluator.ts';
import type { CompareOptions } from '../model/checks/tolerance.ts';
import { counted, type LayerFigures, type Mismatch } from '../model/checks/verdict.ts';
import { hasCode, UserError } from '../model/errors.ts';
import { sameSize } from '../model/geometry.ts';
import { channelNames } from '../model/image.ts';
import { type LayerInfo, layersWithChannel, someNames } from '../model/layers.ts';
import { mapSources, type Recipe, sourcesOf } from '../model/recipe.ts';
import type { Source } from '../model/source.ts';
import { together } from '../runtime/compute.ts';
import { memoryBudget } from '../runtime/memory.ts';
import type { Judged } from './frame.ts';
import { frameFigures, layersOf, type Operand, type Operands, rankOf, withFaults } from './operands.ts';

/** For the layers of one side that are read at once. */
const SHARE_OF_BUDGET = 1 / 4;
const SAMPLE_BYTES = 4;
const SIDES = ['actual', 'reference'] as const;

type Side = (typeof SIDES)[number];
export type Judge = (evaluator: Evaluator, operands: Operands, options: CompareOptions) => Promise<Judged>;

/** A side that lists no layers has none here: its one picture stands against the other's main layer. */
interface Pair extends Partial<Record<Side, LayerInfo>> {
  name: string;
}

const shownLayer = ({ image }: Operand): string | undefined => image.file?.layer;

function pairsOf(operands: Operands): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const side of ['reference', 'actual'] as const) {
    for (const layer of layersOf(operands[side]))
      pairs.set(layer.name, { ...pairs.get(layer.name), name: layer.name, [side]: layer });
  }
  return [...pairs.values()];
}

function isComplete(pair: Pair, operands: Operands): boolean {
  const [lacking] = SIDES.filter((side) => !pair[side]);
  const other = lacking === 'actual' ? 'reference' : 'actual';
  return !lacking || (layersOf(operands[lacking]).length === 0 && pair.name === shownLayer(operands[other]));
}

/** The names of the layers that a channel's name stands for. */
const namesWith = (pairs: Pair[], channel: string | number): string[] =>
  SIDES.flatMap((side) =>
    layersWithChannel(
      pairs.flatMap((pair) => pair[side] ?? []),
      String(channel),
    ).map(({ name }) => name),
  );

/** A plane's limits hold in the layers that have it. Those that no layer has stay, to be refused. */
function optionsFor(pair: Pair, all: Pair[], options: CompareOptions): CompareOptions {
  const { tolerance } = options;
  if (!tolerance?.planes) return options;
  const planes = Object.entries(tolerance.planes).filter(([channel]) => {
    const names = namesWith(all, channel);
    return names.length === 0 || names.includes(pair.name);
  });
  return { ...options, tolerance: { ...tolerance, planes: Object.fromEntries(planes) } };
}

/** Normals and the like are no picture to perceive. */
function isImperceptible({ image }: Operand, { channel, tolerance }: CompareOptions): boolean {
  const isData = image.meaning.model === 'data' && channelNames(image).length > 1;
  return isData && channel === undefined && tolerance?.perceptual !== undefined;
}

function withoutPerception(options: CompareOptions): CompareOptions {
  const { perceptual: _, countAntialiasing: __, ...tolerance } = options.tolerance ?? {};
  return { ...options, tolerance };
}

/** The files that a recipe subtracts follow, if they have that layer too and name none. */
async function recipeIn({ sources }: Evaluator, recipe: Recipe, layer: string): Promise<Recipe> {
  const following = new Set<Source>([recipe.source]);
  for (const source of sourcesOf(recipe).slice(1)) {
    const layers = source.layer === undefined ? (await sources.describe(source)).file?.layers : undefined;
    if (layers?.some(({ name }) => name === layer)) following.add(source);
  }
  return mapSources(recipe, (source) => (following.has(source) ? { ...source, layer } : source));
}

/** Steps that were meant for the picture may not suit its depth or a mip level, which is then compared as stored. */
async function recipesIn(evaluator: Evaluator, operands: Operands, pair: Pair): Promise<(Recipe | undefined)[]> {
  const recipes = await together(
    SIDES.map(async (side) => pair[side] && recipeIn(evaluator, operands[side].recipe as Recipe, pair.name)),
  );
  const suits = async (recipe: Recipe | undefined): Promise<boolean> => {
    if (!recipe?.steps.length) return true;
    return evaluator.describe(recipe).then(Boolean, (error: unknown) => {
      if (error instanceof UserError && !hasCode(error, 'cancelled')) return false;
      throw error;
    });
  };
  const suited = (await together(recipes.map(suits))).every(Boolean);
  return suited ? recipes : recipes.map((recipe) => recipe && { source: recipe.source, steps: [] });
}

/** Runs of layers that are compressed together, and that fit in memory at once. */
function batchesOf(pairs: Pair[]): Pair[][] {
  const batches = new Map<unknown, { pairs: Pair[]; bytes: number }[]>();
  for (const pair of pairs) {
    const { width, height, channels, group } = (pair.reference ?? pair.actual) as LayerInfo;
    const bytes = width * height * channels.length * SAMPLE_BYTES;
    const runs = batches.get(group ?? pair) ?? [];
    const last = runs.at(-1);
    if (last && last.bytes + bytes <= SHARE_OF_BUDGET * memoryBudget()) {
      last.pairs.push(pair);
      last.bytes += bytes;
    } else runs.push({ pairs: [pair], bytes });
    batches.set(group ?? pair, runs);
  }
  return [...batches.values()].flat().map((run) => run.pairs);
}

async function operandsIn(evaluator: Evaluator, operands: Operands, batch: Pair[]): Promise<Operands[]> {
  const recipes = await together(batch.map((pair) => recipesIn(evaluator, operands, pair)));
  const sideIn = async (side: Side, index: number): Promise<Operand[]> => {
    const given = operands[side];
    const ours = recipes.map((each) => each[index]);
    const isAtHand = ({ source, steps }: Recipe): boolean =>
      source.layer === shownLayer(given) && steps.length === given.recipe?.steps.length;
    const wanted = ours.filter((recipe): recipe is Recipe => recipe !== undefined && !isAtHand(recipe));
    const images = await evaluator.evaluateLayers(wanted);
    return ours.map((recipe) => (recipe ? { recipe, image: images[wanted.indexOf(recipe)] ?? given.image } : given));
  };
  const [actual, reference] = await together([sideIn('actual', 0), sideIn('reference', 1)]);
  return batch.map((_, at) => ({ actual: actual[at] as Operand, reference: reference[at] as Operand }));
}

function lonelyReasons(lonely: Pair[]): Mismatch[] {
  return SIDES.flatMap((side) => {
    const names = lonely.filter((pair) => pair[side]).map(({ name }) => name);
    const owner = side === 'actual' ? 'actual file' : 'reference';
    const layers = `the ${names.length > 1 ? 'layers' : 'layer'} ${someNames(names)}`;
    const text = `The set of layers differs: only the ${owner} has ${layers}.`;
    return names.length > 0 ? [{ subject: 'set of layers', text }] : [];
  });
}

/** The images and figures of the result are those of the worst layer. */
export async function judgeLayers(
  evaluator: Evaluator,
  operands: Operands,
  options: CompareOptions,
  judge: Judge,
): Promise<Judged> {
  const all = pairsOf(operands);
  const named = options.channel === undefined ? [] : namesWith(all, options.channel);
  const asked = named.length > 0 ? all.filter(({ name }) => named.includes(name)) : all;
  const pairs = asked.filter((pair) => isComplete(pair, operands));
  const lonely = asked.filter((pair) => !isComplete(pair, operands) && !(pair.actual ?? pair.reference)?.repeats);
  if (pairs.length === 0) {
    const { channel: _, tolerance: __, ...rest } = options;
    return withFaults(await judge(evaluator, operands, rest), lonelyReasons(lonely));
  }

  const judgeIn = (owner: Evaluator, pair: Pair, layer: Operands): Promise<Judged> => {
    const own = optionsFor(pair, all, isImperceptible(layer.reference, options) ? withoutPerception(options) : options);
    const { roi: _, ignore: __, ...everywhere } = own;
    // A mask and regions are places in the picture, and mean nothing in a layer of another size.
    return pairs.length === 1 || sameSize(layer.reference.image, operands.reference.image)
      ? judge(owner, { ...layer, mask: operands.mask }, own)
      : judge(owner, layer, everywhere);
  };
  const figures = new Map<Pair, LayerFigures>();
  let worst: { pair: Pair; layer: Operands; rank: number } | undefined;
  for (const batch of batchesOf(pairs)) {
    await evaluator.scoped(async (reader) => {
      const before = worst;
      for (const [at, layer] of (await operandsIn(reader, operands, batch)).entries()) {
        const pair = batch[at] as Pair;
        const { verdict } = await reader.scoped((owner) => judgeIn(owner, pair, layer));
        figures.set(pair, { name: pair.name, ...frameFigures(verdict) });
        if (!worst || rankOf(verdict) > worst.rank) worst = { pair, layer, rank: rankOf(verdict) };
      }
      if (worst && worst !== before) for (const side of SIDES) evaluator.compute.hold(worst.layer[side].image);
    });
  }

  const { pair, layer } = worst as NonNullable<typeof worst>;
  const judged = await judgeIn(evaluator, pair, layer);
  const layers = pairs.map((each) => figures.get(each) as LayerFigures);
  const failed = layers.filter(({ pass }) => !pass).map(({ name }) => name);
  const reasons = judged.verdict.reasons.map((reason) => `Layer ${pair.name}: ${reason}`);
  if (failed.length > 1) {
    const share = `${failed.length} of ${counted(layers.length, 'layer')} failed`;
    reasons.unshift(`${share}: ${someNames(failed)}; the worst is ${pair.name}.`);
  }
  if (!judged.verdict.pass && isImperceptible(layer.reference, options))
    reasons.push(`Layer ${pair.name} holds no colours, so the perceptual threshold excuses nothing in it.`);
  const verdict = { ...judged.verdict, reasons, layer: pair.name, layers };
  return withFaults({ ...judged, verdict }, lonelyReasons(lonely));
}
