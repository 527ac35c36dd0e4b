import type { ReactNode } from 'react';
import { formatFigure } from '../../app/model/figures.ts';
import { FILTERS } from '../../app/model/filters.ts';
import { Answer } from '../parts/Answer.tsx';
import { useQuery } from '../parts/tasks.ts';
import { paneWithRole, useDocument } from '../state/document.ts';
import { recipeBefore } from '../state/recipes.ts';
import { changeStep } from '../state/steps.ts';
import { label } from '../ui/names.ts';
import { Section } from '../ui/Section.tsx';

/** For the arrangement that shifts there and back: what each filter would lose. */
export function FilterRanking(): ReactNode {
  const document = useDocument();
  const pane = paneWithRole(document, 'ranking');
  const index = pane?.steps.findIndex(({ step }) => step.op === 'resize') ?? -1;
  const step = pane?.steps[index]?.step;
  const resize = step?.op === 'resize' ? step : undefined;
  const recipe = pane && resize && recipeBefore(document, pane, index);
  const task = useQuery('rankFilters', recipe && { recipe, shift: resize?.shift }, { settled: true });
  if (!pane || !resize) return null;
  return (
    <Section title="Filters by error">
      <Answer task={task}>
        {(ranks) => (
          <div className="figures">
            <table aria-label="Filters by error">
              <thead>
                <tr>
                  <td />
                  <th scope="col">RMS</th>
                  <th scope="col">Largest</th>
                </tr>
              </thead>
              <tbody>
                {ranks.map(({ name, rmse, maxAbs }) => (
                  <tr key={name} aria-current={name === resize.filter}>
                    <th scope="row">
                      <button
                        type="button"
                        disabled={!FILTERS.some((filter) => filter === name)}
                        onClick={() => changeStep(pane.id, index, { filter: name })}
                      >
                        {label(name)}
                      </button>
                    </th>
                    <td>{formatFigure(rmse, 4)}</td>
                    <td>{formatFigure(maxAbs, 4)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Answer>
      <p className="hint">Measured on the middle of the image. Click a filter to see what it loses.</p>
    </Section>
  );
}
