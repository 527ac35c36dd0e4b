// The size of a difference where it counts, so that an error which is left out does not dim those that fail.
import { LRUCache } from 'lru-cache';
import { UserError } from '../../model/errors.ts';
import type { Counted } from '../../model/queries.ts';
import { maskOf } from '../../steps/masks.ts';
import type { Evaluator } from '../evaluator.ts';
import type { Node } from '../graph.ts';
import { totalsOf } from '../norms.ts';

/** Every frame of a pan asks again. */
const known = new LRUCache<string, Map<string, number>>({ max: 32 });

async function magnitudes(evaluator: Evaluator, node: Node, { mask, options }: Counted): Promise<Map<string, number>> {
  const { compute, puller } = evaluator;
  const maskNode = mask && (await evaluator.plan(mask));
  const key = JSON.stringify([node.key, maskNode?.key, options]);
  const kept = known.get(key);
  if (kept) return kept;
  const image = await puller.pull(compute, node);
  const plane = maskNode && (await maskOf(compute, await puller.pull(compute, maskNode), image));
  const totals = await totalsOf(compute, { actual: image, reference: image }, options, plane);
  const found = new Map(totals.map(({ name, sums }) => [name, sums.referenceMax]));
  known.set(key, found);
  return found;
}

/** The greatest finite magnitude that counts in these channels. It is 0 if the mask or a rectangle does not fit. */
export async function greatestCounted(
  evaluator: Evaluator,
  node: Node,
  counted: Counted,
  names: readonly string[],
): Promise<number> {
  try {
    const found = await magnitudes(evaluator, node, counted);
    return Math.max(0, ...names.map((name) => found.get(name) ?? 0));
  } catch (error) {
    // The norms say what is wrong, and the picture should stay.
    if (error instanceof UserError && error.code !== 'cancelled') return 0;
    throw error;
  }
}
