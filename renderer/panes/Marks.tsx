// What is drawn over a pane's picture: probe, selections, taps and the way to the nearest edge.

import type { ReactNode } from 'react';
import type { Point, Rect } from '../../app/model/geometry.ts';
import type { Probe } from '../../app/model/queries.ts';
import { withoutLastStep } from '../../app/model/recipe.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { useStage } from '../parts/stages.ts';
import { scopeOf, useDocument } from '../state/document.ts';
import { comparisonOf } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import type { Stage } from '../state/stages.ts';
import { cornersOf, frameIn, nearestPixel, pixelAt, rectIn } from '../state/view/placement.ts';
import type { Projection } from '../state/view/projection.ts';
import { centreOf } from '../state/view/spaces.ts';

interface Mark {
  projection: Projection;
  kind: string;
}

/** Each mark is drawn twice, dark and wide under light and thin, so that it shows on any picture. */
function Outlined({ kind, path }: { kind: string; path: string }): ReactNode {
  return (
    <g className={kind}>
      <path d={path} />
      <path d={path} />
    </g>
  );
}

function Box({ projection, kind, rect }: Mark & { rect: Rect | undefined }): ReactNode {
  if (!rect) return null;
  const { x, y, width, height } = projection.box(rect);
  return <Outlined kind={kind} path={`M${x} ${y}h${width}v${height}h${-width}z`} />;
}

function Line({ projection, kind, from, to }: Mark & { from: Point; to: Point }): ReactNode {
  const [start, end] = [projection.toScreen(centreOf(from)), projection.toScreen(centreOf(to))];
  const radius = 2.5 * devicePixelRatio;
  const dot = `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  return <Outlined kind={kind} path={`M${start.x} ${start.y}L${end.x} ${end.y}${dot}`} />;
}

/** A box round a large pixel, and cross-hairs round a small one. */
function Pixel({ projection, kind, at }: Mark & { at: Point | undefined }): ReactNode {
  if (!at) return null;
  if (projection.scale >= 8 * devicePixelRatio) {
    return <Box projection={projection} kind={kind} rect={{ ...at, width: 1, height: 1 }} />;
  }
  const { x, y } = projection.toScreen(centreOf(at));
  const [gap, arm] = [4 * devicePixelRatio, 6 * devicePixelRatio];
  const path = `M${x - gap} ${y}h${-arm}M${x + gap} ${y}h${arm}M${x} ${y - gap}v${-arm}M${x} ${y + gap}v${arm}`;
  return <Outlined kind={kind} path={path} />;
}

function Taps({
  projection,
  position,
  taps,
}: { projection: Projection } & NonNullable<Probe['resampling']>): ReactNode {
  const [across, down] = taps;
  const rect = { x: across.first, y: down.first, width: across.weights.length, height: down.weights.length };
  const at = { x: position[0], y: position[1] };
  return (
    <>
      <Box projection={projection} kind="taps" rect={rect} />
      <Line projection={projection} kind="position" from={at} to={at} />
    </>
  );
}

function ScopeMarks({ projection }: { projection: Projection }): ReactNode {
  const document = useDocument();
  const { roi, ignored } = scopeOf(document);
  const compared = useStage(roi || ignored.length > 0 ? comparisonOf(document)?.actual : undefined);
  if (!compared) return null;
  const here = (rect: Rect): Rect | undefined => rectIn(projection.placement, cornersOf(compared.placement, rect));
  return (
    <>
      <Box projection={projection} kind="roi" rect={roi && here(roi)} />
      {ignored.map((rect) => (
        <Box key={JSON.stringify(rect)} projection={projection} kind="ignored" rect={here(rect)} />
      ))}
    </>
  );
}

export function Marks({ pane, stage, projection }: { pane: Pane; stage: Stage; projection: Projection }): ReactNode {
  const { cursor, pin, region, line, hovered } = useSession();
  const active = useDocument((document) => document.arrangements[document.tab].active);
  const own = useSession(({ readings }) => readings[pane.id]);
  const leading = useSession(({ readings }) => readings[hovered ?? active]);
  const { placement } = projection;
  const feedsLeading = leading && JSON.stringify(withoutLastStep(leading.recipe)) === JSON.stringify(stage.recipe);
  const [from, to] = line?.map((end) => nearestPixel(placement, end)) ?? [];
  return (
    <svg className="marks" aria-hidden>
      <g transform={`scale(${1 / devicePixelRatio})`}>
        <Box projection={projection} kind="display-window" rect={frameIn(placement)} />
        <ScopeMarks projection={projection} />
        <Box projection={projection} kind="region" rect={region && rectIn(placement, region)} />
        {from && to && <Line projection={projection} kind="profile" from={from} to={to} />}
        {feedsLeading && leading.resampling && <Taps projection={projection} {...leading.resampling} />}
        {own?.nearest && <Line projection={projection} kind="nearest" from={own.at} to={own.nearest} />}
        <Pixel projection={projection} kind="cursor" at={cursor && pixelAt(placement, cursor)} />
        <Pixel projection={projection} kind="pin" at={pin && pixelAt(placement, pin)} />
      </g>
    </svg>
  );
}
