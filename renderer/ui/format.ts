export function formatNumber(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e7) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e7 ? rounded.toExponential().replace('e+', 'e') : String(rounded);
}

export const formatFigure = (figure: number | null, digits?: number): string =>
  figure === null ? 'undefined' : formatNumber(figure, digits);

export const formatCount = (count: number): string => count.toLocaleString('en-GB');
export const formatHex = (value: number): string => `0x${value.toString(16).toUpperCase()}`;

export const formatZoom = (scale: number): string =>
  scale >= 10 ? `${Math.round(scale)}×` : `${formatNumber(scale * 100, scale < 1 ? 2 : 3)}%`;

export const formatShare = (part: number, whole: number): string => `${formatNumber((100 * part) / (whole || 1), 3)}%`;
