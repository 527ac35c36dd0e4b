import { useLayoutEffect } from 'react';
import type { Point } from '../../app/model/geometry.ts';
import { query } from '../bridge.ts';
import { useTask } from '../engine/hooks.ts';
import type { Stage } from '../engine/stages.ts';
import { probePointOf, useSession } from '../store/session.ts';
import { type Reading, useReadings, useShown } from '../store/shown.ts';
import { pixelAt } from '../view/placement.ts';

type Target = Stage & { id: string; at: Point };

async function read(targets: Target[], signal: AbortSignal): Promise<Record<string, Reading>> {
  const results = await Promise.allSettled(
    targets.map(async ({ id, ...target }) => {
      const probe = await query('probe', { recipe: target.recipe, at: target.at }, { signal });
      return [id, { ...target, ...probe }] as const;
    }),
  );
  // A pane that cannot be read shows its own error.
  return Object.fromEntries(results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
}

/** Keeps every pane's reading up to date with the probe. */
export function ProbeFeed(): null {
  const point = useSession(probePointOf);
  const targets = Object.entries(useShown()).flatMap(([id, shown]): Target[] => {
    const at = point && shown && pixelAt(shown.placement, point);
    return at ? [{ id, at, recipe: shown.recipe, image: shown.image, placement: shown.placement }] : [];
  });
  const { value } = useTask(point && targets, read);
  useLayoutEffect(() => useReadings.setState(value ?? {}, true), [value]);
  return null;
}
