// A recipe as a graph of images that are described but not yet made, so that any part of one can be pulled.
import { type Rect, sameSize, wholeOf } from '../model/geometry.ts';
import type { ImageInfo } from '../model/image.ts';
import { definitionOf, type Step } from '../model/recipe.ts';
import type { Inputs, Need } from '../model/steps/definition.ts';
import { describePart } from '../model/steps/samples.ts';
import type { Image } from '../runtime/addon.ts';
import { type Compute, together } from '../runtime/compute.ts';
import { cropUnder } from '../runtime/planes.ts';
import { applyStep } from '../steps/run.ts';
import type { ImageCache } from './cache.ts';

/** A smaller part is quicker to make again than to keep. */
const LEAST_KEPT_PIXELS = 2 ** 14;

export interface Node {
  /** Equal for equal images. */
  key: string;
  info: ImageInfo;
  /** The samples if they are at hand, and else how to make them. */
  from: { image: Image } | { step: Step; inputs: Inputs<Node> } | { make(compute: Compute): Promise<Image> };
}

export const imageNode = (key: string, image: Image): Node => ({ key, info: image, from: { image } });

const infosOf = ([first, second]: Inputs<Node>): Inputs => [first.info, second?.info];

export function stepNode(step: Step, inputs: Inputs<Node>): Node {
  const { reference: _, ...settings } = step as Step & { reference?: unknown };
  return {
    key: `${inputs[0].key} ${JSON.stringify(settings)} (${inputs[1]?.key ?? ''})`,
    info: definitionOf(step).describe(step, infosOf(inputs)),
    from: { step, inputs },
  };
}

function cropped(image: Image, region: Rect): Image {
  if (sameSize(image, region)) return image;
  return { ...describePart(image, region), planes: image.planes.map((plane) => cropUnder(plane, region)) };
}

/** Makes the images of nodes, through a cache if there is one. Each is freed once the next has been made of it. */
export class Puller {
  constructor(private readonly cache?: ImageCache) {}

  /** Whether the whole of a node costs nothing more. */
  has(compute: Compute, node: Node): boolean {
    return 'image' in node.from || (this.cache?.has(this.keyOf(compute, node)) ?? false);
  }

  /** The region must hold whole samples of every plane. The result belongs to `compute`. */
  async pull(compute: Compute, node: Node, region: Rect = wholeOf(node.info)): Promise<Image> {
    const { from, info } = node;
    if ('image' in from) return cropped(compute.hold(from.image), region);
    if ('make' in from) return cropped(await this.kept(compute, this.keyOf(compute, node), from.make), region);

    const { step, inputs } = from;
    const isWhole = sameSize(region, info);
    const takesPart = !this.has(compute, node) && definitionOf(step).needs(step, region, infosOf(inputs));
    const need = takesPart || { input: wholeOf(inputs[0].info), gives: wholeOf(info) };
    const { gives } = need;
    const make = (inner: Compute): Promise<Image> => this.run(inner, node, step, inputs, need);
    const [key, family] = [this.keyOf(compute, node), `${inputs[0].key} ${step.op}`];
    const made = await (sameSize(gives, info)
      ? this.kept(compute, key, make, family)
      : gives.width * gives.height < LEAST_KEPT_PIXELS
        ? compute.step(make)
        : this.kept(compute, `${key} ${Object.values(gives)}`, make, `${family} part`));
    return isWhole ? made : cropped(made, { ...region, x: region.x - gives.x, y: region.y - gives.y });
  }

  /** The backends may round differently, and a verdict must get the samples of its own. */
  private keyOf({ status }: Compute, { key }: Node): string {
    return `${status.backend} ${key}`;
  }

  private kept(
    compute: Compute,
    key: string,
    make: (inner: Compute) => Promise<Image>,
    family?: string,
  ): Promise<Image> {
    return this.cache ? this.cache.get(compute, key, make, family) : compute.step(make);
  }

  private async run(compute: Compute, { info }: Node, step: Step, inputs: Inputs<Node>, need: Need): Promise<Image> {
    const [first, other] = inputs;
    const [image, second] = await together([
      this.pull(compute, first, need.input),
      other && this.pull(compute, other, need.input),
    ]);
    const isWhole = sameSize(need.input, first.info) && sameSize(need.gives, info);
    const part = isWhole ? undefined : { ...need, whole: first.info, result: describePart(info, need.gives) };
    return applyStep(compute, image, step, { second, part });
  }
}
