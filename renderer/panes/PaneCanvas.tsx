import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { freePixels } from '../../app/model/queries.ts';
import { endsInChart } from '../../app/model/recipe.ts';
import type { Document, Pane } from '../../app/model/workspace.ts';
import { fetchLayers, type Layer, type LayersRequest } from '../parts/picture/layers.ts';
import { Painter } from '../parts/picture/paint.ts';
import { type Task, useTask } from '../parts/tasks.ts';
import { countedIn } from '../state/comparing.ts';
import { arrangementOf, useDocument } from '../state/document.ts';
import { imageLabel, titleOf } from '../state/labels.ts';
import { pictureOf } from '../state/recipes.ts';
import { useRemarks } from '../state/remarks.ts';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { framingOf } from '../state/view/framing.ts';
import { type Framing, Projection } from '../state/view/projection.ts';
import { useViewing } from '../state/viewing.ts';
import { formatZoom } from '../ui/format.ts';
import { useDeviceSize } from '../ui/use-device-size.ts';
import { registerCanvas } from './canvases.ts';
import { Graticule } from './Graticule.tsx';
import { Marks } from './Marks.tsx';
import { PaneState } from './PaneState.tsx';
import { leave, pointerHandlers } from './pointer.ts';
import { TapsCard } from './TapsCard.tsx';
import { WipeHandle } from './WipeHandle.tsx';

/** The notes stay while the pane is flipped, since the bar that holds them would move the picture. */
function useRemarksOf(id: string, { value, error, busy }: Task<(Layer | undefined)[]>, flipped: boolean): void {
  useLayoutEffect(() => {
    const stages = value?.flatMap((layer) => layer?.stage ?? []) ?? [];
    useRemarks.setState((all) => ({
      [id]: { stages: flipped || busy ? (all[id]?.stages ?? []) : stages, error: error?.text },
    }));
  }, [id, value, error, busy, flipped]);
  useLayoutEffect(() => () => useRemarks.setState({ [id]: undefined }), [id]);
}

export function PaneCanvas({ pane }: { pane: Pane }): ReactNode {
  const element = useRef<HTMLCanvasElement>(null);
  const [painter] = useState(() => new Painter());
  const canvas = useDeviceSize(element);
  const document = useDocument();
  const viewing = useViewing();
  const flipped = useSession((session) => session.flipped);
  const tool = useSession((session) => session.tool);

  const { numbers, grid, hex } = viewing;
  // As text, so that it changes only when it differs.
  const framed = useShown(
    (shown) => canvas && JSON.stringify(framingOf(pane, canvas, viewing, arrangementOf(document).panes, shown)),
  );
  const framing = useMemo((): Framing | undefined => framed && JSON.parse(framed), [framed]);
  function requestFor(of: Document): LayersRequest | undefined {
    const picture = pictureOf(of, pane.id, flipped);
    return picture && framing && { ...picture, framing, numbers, counted: countedIn(of, pane.id) };
  }
  const picture = pictureOf(document, pane.id, flipped);
  const task = useTask(requestFor(document), fetchLayers, { inputFor: requestFor });
  const layers = task.value;
  const own = layers?.[0];
  const { channel } = pane.display;
  const labels = pane.overlay?.mode === 'labels' ? layers?.[1] : undefined;

  useLayoutEffect(() => registerCanvas(pane.id, element.current as HTMLCanvasElement), [pane.id]);
  // A pane that goes from under the pointer hears nothing of its leaving.
  useLayoutEffect(() => leave, []);
  useLayoutEffect(() => {
    const scene = layers && framing && { layers, overlay: pane.overlay, framing, grid, hex };
    painter.paint(element.current as HTMLCanvasElement, scene);
  }, [painter, layers, pane.overlay, framing, grid, hex]);
  // The painter has its own copy by now. Numbers still need the pixels, to stand out against them.
  useLayoutEffect(() => {
    for (const layer of layers ?? []) if (layer && !layer.samples) freePixels(layer.frame);
  }, [layers]);
  useLayoutEffect(() => {
    if (!layers || !canvas) return;
    const [{ stage, frame }, overlay] = layers;
    const { range, colourMap, legend, backend, computeMs } = frame;
    const labelsOver = labels && { ...labels.stage, range, legend: labels.frame.legend };
    useShown.setState({
      [pane.id]: {
        ...stage,
        overlay: overlay?.stage,
        labelsOver,
        range,
        colourMap,
        legend,
        backend,
        computeMs,
        canvas,
        channel,
      },
    });
    return () => useShown.setState({ [pane.id]: undefined });
  }, [pane.id, layers, labels, canvas, channel]);
  useRemarksOf(pane.id, task, flipped);

  const projection = own && framing && new Projection(own.stage.placement, framing);
  return (
    <>
      <div className="pane-body" aria-busy={task.busy || !canvas}>
        <canvas
          ref={element}
          {...canvas}
          {...pointerHandlers(pane)}
          role="img"
          aria-label={[titleOf(pane), own && imageLabel(own.stage.image)].filter(Boolean).join('   ')}
          data-tool={tool}
        />
        {projection && <Graticule stage={own.stage} projection={projection} />}
        {projection && !endsInChart(own.stage.recipe) && (
          <Marks pane={pane} stage={own.stage} projection={projection} />
        )}
        {picture?.flipped && <span className="chip flipped">Flipped</span>}
        {layers?.[1] && pane.overlay?.mode === 'wipe' && <WipeHandle pane={pane} {...pane.overlay} />}
        {projection && <TapsCard paneId={pane.id} projection={projection} />}
        <PaneState pane={pane} recipe={picture?.recipe} task={task} />
      </div>
      {projection && <span className="zoom">{formatZoom(projection.scale)}</span>}
    </>
  );
}
