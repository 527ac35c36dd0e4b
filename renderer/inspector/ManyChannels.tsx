import type { ReactNode } from 'react';
import { findingsIn, findingsInWords, joinedSummary } from '../../app/model/channel-summary.ts';
import { formatFigure } from '../../app/model/figures.ts';
import type { Rect } from '../../app/model/geometry.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { Answer } from '../parts/Answer.tsx';
import { useQuery } from '../parts/tasks.ts';
import { formatCount } from '../ui/format.ts';

/** What stands out among channels that are too many to list. */
export function ManyChannels({ recipe, region }: { recipe: Recipe; region: Rect | undefined }): ReactNode {
  const task = useQuery('summary', { recipe, region }, { settled: true });
  return (
    <Answer task={task}>
      {({ values }) => {
        const [{ min, max, mean }, findings] = [joinedSummary('', values), findingsIn(values)];
        const words = findingsInWords(findings);
        return (
          <>
            <p className="hint">
              All {formatCount(values.length)} channels: {formatFigure(min, 4)} to {formatFigure(max, 4)}, mean{' '}
              {formatFigure(mean, 4)}.
            </p>
            <p className={findings.length > 0 ? 'hint warning' : 'hint'}>
              {words.charAt(0).toUpperCase() + words.slice(1)}.
            </p>
          </>
        );
      }}
    </Answer>
  );
}
