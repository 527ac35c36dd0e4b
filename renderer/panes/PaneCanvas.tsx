import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { freePixels } from '../../app/model/queries.ts';
import type { Document, Pane } from '../../app/model/workspace.ts';
import { fetchLayers, type LayersRequest } from '../parts/picture/layers.ts';
import { Painter } from '../parts/picture/paint.ts';
import { StaleFiles } from '../parts/StaleFiles.tsx';
import { useTask } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { imageLabel, titleOf } from '../state/labels.ts';
import { pictureOf } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { Projection } from '../state/view/projection.ts';
import { useViewing, viewOf } from '../state/viewing.ts';
import { formatZoom } from '../ui/format.ts';
import { useDeviceSize } from '../ui/use-device-size.ts';
import { registerCanvas } from './canvases.ts';
import { Graticule } from './Graticule.tsx';
import { Marks } from './Marks.tsx';
import { PaneState } from './PaneState.tsx';
import { leave, pointerHandlers } from './pointer.ts';
import { TapsCard } from './TapsCard.tsx';
import { WipeHandle } from './WipeHandle.tsx';

export function PaneCanvas({ pane }: { pane: Pane }): ReactNode {
  const element = useRef<HTMLCanvasElement>(null);
  const [painter] = useState(() => new Painter());
  const canvas = useDeviceSize(element);
  const document = useDocument();
  const viewing = useViewing();
  const flipped = useSession((session) => session.flipped);
  const tool = useSession((session) => session.tool);

  const { orient, numbers, grid, hex } = viewing;
  const view = viewOf(viewing, pane);
  const framing = useMemo(() => canvas && { canvas, view, orient }, [canvas, view, orient]);
  function requestFor(of: Document): LayersRequest | undefined {
    const picture = pictureOf(of, pane.id, flipped);
    return picture && framing && { ...picture, framing, numbers };
  }
  const picture = pictureOf(document, pane.id, flipped);
  const task = useTask(requestFor(document), fetchLayers, { inputFor: requestFor });
  const layers = task.value;
  const own = layers?.[0];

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
    if (!own || !canvas) return;
    const { range, colourMap, backend, computeMs } = own.frame;
    useShown.setState({ [pane.id]: { ...own.stage, range, colourMap, backend, computeMs, canvas } });
    return () => useShown.setState({ [pane.id]: undefined });
  }, [pane.id, own, canvas]);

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
        {projection && <Marks pane={pane} stage={own.stage} projection={projection} />}
        <StaleFiles files={layers?.flatMap((layer) => layer?.stage.image.stale ?? []) ?? []} />
        {picture?.flipped && <span className="chip flipped">Flipped</span>}
        {layers?.[1] && pane.overlay?.mode === 'wipe' && <WipeHandle pane={pane} {...pane.overlay} />}
        {projection && <TapsCard paneId={pane.id} projection={projection} />}
        <PaneState pane={pane} recipe={picture?.recipe} task={task} notes={own?.stage.image.notes ?? []} />
      </div>
      {projection && <span className="zoom">{formatZoom(projection.scale)}</span>}
    </>
  );
}
