import { useLayoutEffect } from 'react';
import type { Point } from '../../app/model/geometry.ts';
import { endsInChart } from '../../app/model/recipe.ts';
import { query } from '../host/bridge.ts';
import { useTask } from '../parts/tasks.ts';
import { labelsKey, probePointOf, type Reading, useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import type { Stage } from '../state/stages.ts';
import { questionKey } from '../state/versions.ts';
import { pixelAt } from '../state/view/placement.ts';

type Target = Stage & { id: string; at: Point; channel: string | undefined };

async function read(targets: Target[], signal: AbortSignal): Promise<Record<string, Reading>> {
  const results = await Promise.allSettled(
    targets.map(async ({ id, channel, ...target }) => {
      const question = { recipe: target.recipe, at: target.at, channel };
      const [key, last] = [questionKey(question), useSession.getState().readings[id]];
      const probe = last?.key === key ? last : await query('probe', question, { signal });
      return [id, { ...probe, ...target, key }] as const;
    }),
  );
  // A pane that cannot be read shows its own error.
  return Object.fromEntries(results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
}

/** Keeps every pane's reading up to date with the probe. */
export function ProbeFeed(): null {
  const point = useSession(probePointOf);
  const stages = Object.entries(useShown()).flatMap(
    ([id, shown]) =>
      [
        [id, shown],
        [labelsKey(id), shown?.labelsOver],
      ] as const,
  );
  const targets = stages.flatMap(([id, shown]): Target[] => {
    const at = point && shown && !endsInChart(shown.recipe) && pixelAt(shown.placement, point);
    return at
      ? [{ id, at, channel: shown?.channel, recipe: shown.recipe, image: shown.image, placement: shown.placement }]
      : [];
  });
  const { value } = useTask(point && targets, read);
  useLayoutEffect(() => useSession.setState({ readings: value ?? {} }), [value]);
  return null;
}
