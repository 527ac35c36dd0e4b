import type { ImageInfo } from '../../model/image.ts';
import { infoOf } from '../../runtime/planes.ts';
import type { Evaluator } from '../evaluator.ts';
import type { Node } from '../graph.ts';

/** A planned recipe's description for a window, with the files whose last good picture stands in for them. */
export function shownInfo({ stale }: Evaluator, { info }: Node): ImageInfo {
  return stale.size > 0 ? { ...infoOf(info), stale: [...stale.values()] } : infoOf(info);
}
