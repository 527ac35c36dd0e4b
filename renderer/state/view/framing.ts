// How the viewing settings frame one pane's picture.
import type { Size } from '../../../app/model/geometry.ts';
import type { Pane, Viewing } from '../../../app/model/workspace.ts';
import type { Shown } from '../shown.ts';
import { viewOf } from '../viewing.ts';
import { type Framing, fittingScale } from './projection.ts';

/** At true relative size, linked panes draw their samples alike, and Fit is that of the pane which needs most room. */
export function framingOf(
  pane: Pane,
  canvas: Size,
  viewing: Viewing,
  panes: readonly Pane[],
  shown: Partial<Record<string, Shown>>,
): Framing {
  const { orient, trueSize } = viewing;
  const framing = { canvas, view: viewOf(viewing, pane), orient };
  const linked = trueSize && pane.linked ? panes.flatMap((each) => (each.linked && shown[each.id]) || []) : [];
  const [first] = linked;
  if (!first) return framing;
  const fit = Math.min(...linked.map((each) => fittingScale(each.placement, each.canvas, orient)));
  return { ...framing, alike: { pixel: first.placement.pixel[0], fit } };
}
