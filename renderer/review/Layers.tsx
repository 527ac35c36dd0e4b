// The layers of a verdict. The panes go to the one that it is about.

import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect } from 'react';
import type { Comparison } from '../../app/model/checks/tolerance.ts';
import type { Verdict } from '../../app/model/checks/verdict.ts';
import { formatFigure } from '../../app/model/figures.ts';
import { knownStage } from '../parts/stages.ts';
import { useDocument } from '../state/document.ts';
import { showJudgedLayer } from '../state/layers.ts';
import { Name } from '../ui/Name.tsx';
import { StatusIcon } from './Status.tsx';

const LISTED_LAYERS = 12;

/** A plain picture stands against the other file's main layer, whose name it does not have. */
export function judgedLayerOf({ actual, reference }: Comparison, verdict: Verdict | undefined): string | undefined {
  const isPlain = [actual, reference].some((recipe) => {
    const file = knownStage(recipe)?.image.file;
    return file && !file.layers;
  });
  return isPlain ? undefined : verdict?.layer;
}

export function Layers({ comparison, verdict }: { comparison: Comparison; verdict: Verdict | undefined }): ReactNode {
  const shown = useDocument(({ judgedLayer }) => judgedLayer);
  const follow = useEffectEvent((layer: string | undefined) =>
    showJudgedLayer(layer && judgedLayerOf(comparison, verdict)),
  );
  const differing = verdict?.layers?.find(({ name }) => name === verdict.layer);
  const worst = differing && (!differing.pass || differing.changed > 0) ? differing.name : undefined;
  useEffect(() => follow(worst), [worst]);
  useLayoutEffect(() => () => showJudgedLayer(undefined), []);
  if (!verdict?.layers || verdict.layers.length < 2) return null;
  const listed = verdict.layers.toSorted((a, b) => Number(a.pass) - Number(b.pass)).slice(0, LISTED_LAYERS);
  const more = verdict.layers.length - listed.length;
  return (
    <fieldset className="judged-layers" aria-label="Layers compared">
      {listed.map(({ name, pass, maxAbs, changed }) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === (shown ?? verdict.layer)}
          onClick={() => showJudgedLayer(name)}
        >
          <StatusIcon status={pass ? 'passed' : 'failed'} />
          <Name text={name} />
          <span className="hint">{changed > 0 ? `by ${formatFigure(maxAbs, 3)}` : pass ? 'equal' : ''}</span>
        </button>
      ))}
      {more > 0 && <p className="hint">And {more} more.</p>}
    </fieldset>
  );
}
