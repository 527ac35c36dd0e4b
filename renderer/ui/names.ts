// The names of settings' values, as the window writes them.

const LABELS: Record<string, string> = {
  bt601: 'BT.601',
  bt709: 'BT.709',
  bt2020: 'BT.2020',
  analogue: 'Analogue YUV',
  srgb: 'sRGB',
  pq: 'PQ',
  hlg: 'HLG',
  p3: 'Display P3',
  'adobe-rgb': 'Adobe RGB',
  prophoto: 'ProPhoto',
  acescg: 'ACEScg',
  aces: 'ACES',
  neutral: 'PBR Neutral',
  rgb: 'RGB',
  bgr: 'BGR',
  bspline: 'B-spline',
  'catmull-rom': 'Catmull-Rom',
  b05c03: 'B 0.5, C 0.3',
};

/** For the name of a setting's value, such as `bt709`, `420` or `top-left`. */
export function label(name: string | number): string {
  if (typeof name === 'number' || /^([uif]\d+|tex2D.*)$/.test(name)) return String(name);
  if (/^4\d\d$/.test(name)) return [...name].join(':');
  return LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll('-', ' ');
}

/** For a setting's key, such as `allowEmpty`. */
export const settingName = (key: string): string =>
  label(key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
