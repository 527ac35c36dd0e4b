import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef } from 'react';

const ROW_HEIGHT = 46;

interface Props<Item> {
  label: string;
  items: readonly Item[];
  /** The index of the row to keep in view, or -1. */
  current: number;
  children(item: Item, top: number): ReactNode;
}

/** A list of any length, of which only the rows in view are mounted. */
export function RowList<Item>({ label, items, current, children }: Props<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
  });
  useEffect(() => {
    if (current >= 0) rows.scrollToIndex(current);
  }, [rows, current]);
  return (
    <div className="files" ref={scroller}>
      <ul aria-label={label} style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => children(items[index] as Item, start))}
      </ul>
    </div>
  );
}
