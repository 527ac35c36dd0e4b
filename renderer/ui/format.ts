import { formatFigure } from '../../app/model/figures.ts';

export const formatCount = (count: number): string => count.toLocaleString('en-GB');
export const formatHex = (value: number): string => `0x${value.toString(16).toUpperCase()}`;

export const formatZoom = (scale: number): string =>
  scale >= 10 ? `${Math.round(scale)}×` : `${formatFigure(scale * 100, scale < 1 ? 2 : 3)}%`;

export const formatShare = (part: number, whole: number): string => `${formatFigure((100 * part) / (whole || 1), 3)}%`;
