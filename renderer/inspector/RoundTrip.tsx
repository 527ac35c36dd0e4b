import type { ReactNode } from 'react';
import { formatFigure } from '../../app/model/figures.ts';
import { depthOf } from '../../app/model/image.ts';
import { type Recipe, withSteps } from '../../app/model/recipe.ts';
import { step as makeStep, type StepOf } from '../../app/model/steps.ts';
import { Answer } from '../parts/Answer.tsx';
import { FigureTable } from '../parts/FigureTable.tsx';
import { useStage } from '../parts/stages.ts';
import { useQuery } from '../parts/tasks.ts';
import { formatShare } from '../ui/format.ts';

/** The RGB picture after a step to Y'CbCr and back, against the picture before. */
export function RoundTrip({ input, step }: { input: Recipe | undefined; step: StepOf<'ycbcr'> }): ReactNode {
  const reference = useStage(input && withSteps(input, makeStep('rgb', {})));
  // Back at the depth that it came from, so that codes compare with codes.
  const depth = reference && step.depth && (depthOf(reference.image) ?? 'float');
  const actual = input && withSteps(input, step, { ...makeStep('rgb', { match: step.match }), depth });
  const params = actual && reference && { actual, reference: reference.recipe, options: { ignoreAlpha: true } };
  return (
    <Answer task={useQuery('norms', params, { settled: true })}>
      {(channels) =>
        channels.every(({ differing }) => differing === 0) ? (
          <p className="hint">Nothing: the picture comes back exactly.</p>
        ) : (
          <FigureTable
            label="Round-trip loss"
            channels={channels}
            rows={[
              ['Largest error', ({ maxAbs }) => formatFigure(maxAbs, 4)],
              ['PSNR, dB', ({ psnr }) => formatFigure(psnr, 4)],
              ['Changed', ({ differing, counted }) => formatShare(differing, counted)],
            ]}
          />
        )
      }
    </Answer>
  );
}
