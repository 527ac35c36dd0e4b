import { type RefObject, useLayoutEffect, useState } from 'react';
import type { Size } from '../../app/model/geometry.ts';

/** The device pixels that an element covers. At fractional display scales, CSS sizes give them only roughly. */
export function useDeviceSize(element: RefObject<HTMLElement | null>): Size | undefined {
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const box = entry?.devicePixelContentBoxSize[0];
      if (box?.inlineSize && box.blockSize) setSize({ width: box.inlineSize, height: box.blockSize });
    });
    observer.observe(element.current as HTMLElement, { box: 'device-pixel-content-box' });
    return () => observer.disconnect();
  }, [element]);
  return size;
}
