import { type PointerEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import uPlot from 'uplot';
import { formatEach } from '../../app/model/figures.ts';
import { themeValue } from './theme.ts';
import 'uplot/dist/uPlot.min.css';
import { clamp } from '../../app/model/geometry.ts';
import { useDeviceSize } from './use-device-size.ts';

export interface Series {
  /** As `#rrggbb`. */
  colour?: string;
  x: number[];
  y: number[];
}

interface Props {
  label: string;
  /** Keep the same array from render to render: a new one draws the plot anew. */
  series: Series[];
  /** Filled steps from zero and no y axis, instead of lines. */
  histogram?: boolean;
  height?: number;
  onPick?(x: number): void;
  /** The whole values of x to underline as faults. Keep the same array, as for `series`. */
  marked?: number[];
  /** The x to draw a line at. */
  at?: number;
}

export const PLAIN_INK = '#d0d2d6';

/** In CSS pixels. */
const DIGIT_WIDTH = 6.2;

const widthOf = (labels: string[]): number => DIGIT_WIDTH * Math.max(0, ...labels.map(({ length }) => length));

/** Labels as long as those of a range's ticks will be: a narrow range far from 0 needs many digits. */
function ticksLike(low: number, high: number): string[] {
  const step = 10 ** Math.floor(Math.log10((high - low) / 2 || 1));
  return formatEach(
    [low, low + step, high].map((end) => Math.round(end / step) * step),
    4,
  );
}

/** uPlot draws no axis for huge or tiny numbers, so it gets those in units of a power of ten. */
function unitOf(lists: number[][]): number {
  const most = lists.flat().reduce((so, value) => (Number.isFinite(value) ? Math.max(so, Math.abs(value)) : so), 0);
  return most > 1e12 || (most > 0 && most < 1e-9) ? Number(`1e${Math.floor(Math.log10(most))}`) : 1;
}

function axis(unit: number, options: uPlot.Axis): uPlot.Axis {
  return {
    stroke: themeValue('--faint'),
    font: `10px ${themeValue('--sans')}`,
    grid: { stroke: themeValue('--line'), width: 1 },
    ticks: { show: false },
    gap: 3,
    values: (_, ticks) =>
      formatEach(
        ticks.map((tick) => tick * unit),
        4,
      ),
    ...options,
  };
}

function drawMarks(plot: uPlot, marked: number[] = [], at?: number): void {
  const { ctx, bbox } = plot;
  const place = (x: number): number => clamp(plot.valToPos(x, 'x', true), bbox.left, bbox.left + bbox.width);
  const line = Math.round(devicePixelRatio);
  ctx.save();
  ctx.fillStyle = themeValue('--bad');
  for (const x of marked) {
    const left = Math.floor(place(x - 0.5));
    ctx.fillRect(left, bbox.top + bbox.height, Math.max(Math.ceil(place(x + 0.5)) - left, line), 2 * line);
  }
  ctx.fillStyle = themeValue('--accent');
  if (at !== undefined) ctx.fillRect(Math.round(place(at)), bbox.top, line, bbox.height);
  ctx.restore();
}

export function Plot({ label, series, histogram = false, height = 96, onPick, marked, at }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const width = useDeviceSize(element)?.width;
  useLayoutEffect(() => {
    if (!width || series.length === 0) return;
    const drawn = series.map(({ colour: stroke = PLAIN_INK }): uPlot.Series => {
      const steps = histogram && { fill: `${stroke}2e`, paths: uPlot.paths.stepped?.({ align: 1 }) };
      return { stroke, width: 1, points: { show: false }, ...steps };
    });
    const [unitX, unitY] = [unitOf(series.map(({ x }) => x)), unitOf(series.map(({ y }) => y))];
    const options: uPlot.Options = {
      width: width / devicePixelRatio,
      height,
      padding: [6, 10, 0, histogram ? 8 : 0],
      legend: { show: false },
      cursor: { show: Boolean(onPick), y: false, drag: { x: false } },
      scales: { x: { time: false }, y: histogram ? { range: (_, __, most) => [0, most || 1] } : {} },
      axes: [
        axis(unitX, {
          size: 18,
          space: (_, __, low, high) => Math.max(44, widthOf(ticksLike(low * unitX, high * unitX)) + 12),
        }),
        axis(unitY, { show: !histogram, size: (_, ticks) => Math.max(36, widthOf(ticks ?? []) + 4), space: 22 }),
      ],
      series: [{}, ...drawn],
      hooks: { draw: [(drawing) => drawMarks(drawing, marked, at)] },
    };
    const finite = series.map(
      ({ x, y }): uPlot.AlignedData => [
        x.map((value) => value / unitX),
        y.map((value) => (Number.isFinite(value) ? value / unitY : null)),
      ],
    );
    const made = new uPlot(options, uPlot.join(finite), element.current as HTMLElement);
    plot.current = made;
    return () => made.destroy();
  }, [series, histogram, width, height, onPick, marked, at]);

  function pick({ clientX }: PointerEvent): void {
    const { current } = plot;
    const x = current?.data[0][current.posToIdx(clientX - current.over.getBoundingClientRect().left)];
    if (x !== undefined) onPick?.(x);
  }
  return <div ref={element} className="plot" role="img" aria-label={label} style={{ height }} onPointerDown={pick} />;
}
