import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { Size } from '../../app/model/geometry.ts';
import { Name } from '../ui/Name.tsx';
import type { Caption } from './order.ts';

/** Round a tile's picture, as in sheets.css. */
const MARGIN = { width: 8, height: 24 };

export interface TileView {
  scroller: RefObject<HTMLDivElement | null>;
  height: number;
  /** The tiles that are in view or near it. */
  places: { index: number; left: number; top: number }[];
  tile: Size;
}

/** Lays out tiles of one size in rows, in the order of `indices`. */
export function useTileView(indices: readonly number[], tile: Size, width: number): TileView {
  const scroller = useRef<HTMLDivElement>(null);
  const [across, down] = [tile.width + MARGIN.width, tile.height + MARGIN.height];
  const columns = Math.max(1, Math.floor(width / across));
  const rows = useVirtualizer({
    count: Math.ceil(indices.length / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => down,
    overscan: 2,
  });
  useEffect(() => void (down && rows.measure()), [rows, down]);
  const places = rows
    .getVirtualItems()
    .flatMap(({ index: row, start }) =>
      indices
        .slice(row * columns, (row + 1) * columns)
        .map((index, column) => ({ index, left: column * across, top: start })),
    );
  return { scroller, height: rows.getTotalSize(), places, tile };
}

export interface Tile {
  name: string;
  title?: string | undefined;
  caption: Caption;
  chosen: boolean;
  choose(): void;
  picture: ReactNode;
}

export function Grid({ view, tileAt }: { view: TileView; tileAt(index: number): Tile }): ReactNode {
  return (
    <div className="sheet-tiles" ref={view.scroller}>
      <div style={{ height: view.height }}>
        {view.places.map(({ index, left, top }) => {
          const { name, title = name, caption, chosen, choose, picture } = tileAt(index);
          return (
            <button
              key={index}
              type="button"
              className="tile"
              aria-label={name}
              aria-pressed={chosen}
              title={title}
              style={{ left, top }}
              onClick={choose}
            >
              <span className="tile-picture" style={view.tile}>
                {picture}
              </span>
              <span className="tile-words" style={{ width: view.tile.width }}>
                <Name text={name} />
                <span className={caption.warns ? 'warning' : 'hint'}>{caption.text}</span>
              </span>
            </button>
          );
        })}
      </div>
    </div>
  );
}

/** The largest size of this shape within a box. */
export function fittedIn({ width, height }: Size, box: Size): Size {
  const scale = Math.min(box.width / width, box.height / height);
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}
