import { ImageOff } from 'lucide-react';
import pLimit from 'p-limit';
import { type ReactNode, useEffect, useRef } from 'react';
import { displaySchema } from '../../../app/model/display.ts';
import type { Source } from '../../../app/model/source.ts';
import type { Framing } from '../../state/view/projection.ts';
import { type Task, useTask } from '../tasks.ts';
import { fetchLayers, type Layer } from './layers.ts';
import { Painter } from './paint.ts';

export type Preview = Task<{ layer: Layer; framing: Framing }>;

const display = displaySchema.parse({});
/** One at a time, so that a long list leaves the engine free for the panes. */
const inTurn = pLimit(1);

/** The size is in CSS pixels. */
export function usePreview(source: Source, width: number, height: number): Preview {
  const canvas = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  const request = { recipe: { source, steps: [] }, display, framing: { canvas, orient: true }, numbers: false };
  return useTask(request, async (given, signal) => {
    const [layer] = await inTurn(() => fetchLayers({ ...given, priority: 'background' }, signal));
    return { layer, framing: given.framing };
  });
}

export function Thumbnail({ preview: { value, error } }: { preview: Preview }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!value || !canvas.current) return;
    const { layer, framing } = value;
    new Painter().paint(canvas.current, { layers: [layer], framing, overlay: undefined, grid: false, hex: false });
  }, [value]);
  return (
    <span className="thumbnail">
      {error ? <ImageOff /> : value && <canvas ref={canvas} {...value.framing.canvas} />}
    </span>
  );
}
