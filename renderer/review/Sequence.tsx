import { type ReactNode, useMemo, useState } from 'react';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import type { SequenceFigures, Verdict } from '../../app/model/checks/verdict.ts';
import { formatFigure } from '../../app/model/figures.ts';
import { useStage } from '../parts/stages.ts';
import { setScope } from '../state/comparing.ts';
import { scopeOf, useDocument } from '../state/document.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { Plot } from '../ui/Plot.tsx';
import { Row } from '../ui/Row.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { showFrame, shownFrame } from './findings.ts';
import { StatusIcon } from './Status.tsx';

const MEASURES = { changed: 'Changed pixels', maxAbs: 'Largest', psnr: 'PSNR' } as const;
type Measure = keyof typeof MEASURES;

export function FrameChoice({ comparison }: { comparison: Comparison }): ReactNode {
  const oneFrame = useDocument((document) => scopeOf(document).oneFrame);
  const stages = [useStage(comparison.actual), useStage(comparison.reference)];
  // A check may name a frame itself, and then there is nothing to choose.
  const isFixed = !oneFrame && comparison.actual.source.frame !== undefined;
  if (isFixed || stages.every((stage) => (stage?.image.file?.frames ?? 1) === 1)) return null;
  return (
    <Row label="Judge">
      <Segmented
        label="Judge"
        options={['All frames', 'This frame']}
        name={String}
        value={oneFrame ? 'This frame' : 'All frames'}
        onChange={(choice) => setScope({ oneFrame: choice === 'This frame' })}
      />
    </Row>
  );
}

function FramePlot({ sequence, outdated }: { sequence: SequenceFigures; outdated: boolean }): ReactNode {
  const { frames, firstFailed, worst } = sequence;
  const [measure, setMeasure] = useState<Measure>('maxAbs');
  const frame = useDocument(shownFrame);
  const series = useMemo(
    () => [{ x: frames.map((_, index) => index), y: frames.map((each) => each[measure] ?? NaN) }],
    [frames, measure],
  );
  const failed = useMemo(() => frames.flatMap(({ pass }, index) => (pass ? [] : index)), [frames]);
  const here = outdated ? undefined : frames[frame];
  return (
    <div className="sequence" inert={outdated}>
      <Segmented<Measure>
        label="Plotted figure"
        options={Object.keys(MEASURES) as Measure[]}
        name={(key) => MEASURES[key]}
        value={measure}
        onChange={setMeasure}
      />
      <Plot label={`${MEASURES[measure]} by frame`} series={series} onPick={showFrame} marked={failed} at={frame} />
      <output className="frame-figures" aria-label="This frame">
        <StatusIcon status={here && (here.pass ? 'passed' : 'failed')} />
        Frame {frame}
        {here && `: ${formatCount(here.changed)} px changed`}
        {here && here.maxAbs !== null && `, by up to ${formatFigure(here.maxAbs, 4)}`}
      </output>
      <div className="buttons">
        {firstFailed !== null && <Button onClick={() => showFrame(firstFailed)}>First failure: {firstFailed}</Button>}
        {frames.some(({ changed }) => changed > 0) && <Button onClick={() => showFrame(worst)}>Worst: {worst}</Button>}
      </div>
    </div>
  );
}

/** There is nothing to plot of a single shared frame, or where sizes or channels left no samples to compare. */
export function Sequence({
  verdict: { sequence, channels },
  outdated,
}: {
  verdict: Verdict;
  outdated: boolean;
}): ReactNode {
  if (!sequence || sequence.frames.length < 2 || channels.length === 0) return null;
  return <FramePlot sequence={sequence} outdated={outdated} />;
}
