// Pairs of PNG files to compare: a real browser's screenshots of a page of text, and a photograph.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { open, readSamples, resize, toRgb } from '../../../app/index.ts';
import { browse } from '../../checks/browser.ts';
import { seeded } from '../../support/images.ts';

export interface Pair {
  name: string;
  baseline: string;
  /** The baseline's pixels in other bytes. */
  equal: string;
  changed: string;
}

/** A tEXt chunk, which changes no pixel. */
const COMMENT = Buffer.from('0000000d74455874436f6d6d656e7400616761696e434e535e', 'hex');

function pageOfText(): string {
  const random = seeded(7);
  const word = (): string =>
    Array.from({ length: 2 + random() * 7 }, () => 'etaoinshrdlucmfwy'[Math.floor(random() ** 2 * 17)]).join('');
  const words = (count: number): string => Array.from({ length: count }, word).join(' ');
  const card = (_: unknown, index: number): string =>
    `<div style="background:#fff;border-radius:8px;box-shadow:0 1px 6px #0003;padding:16px"><h3>${words(3)}</h3>
     <div style="height:60px;background:linear-gradient(90deg,hsl(${index * 31} 70% 55%),#eee)"></div><p>${words(45)}</p></div>`;
  return `<body style="margin:20px;overflow:hidden;background:#f2f3f5;font:15px sans-serif;display:grid;gap:20px;
    grid-template-columns:repeat(4,1fr)">${Array.from({ length: 16 }, card).join('')}`;
}

function writePair(folder: string, name: string, baseline: Buffer, changed: Buffer): Pair {
  const end = baseline.length - 12;
  const files = {
    baseline,
    equal: Buffer.concat([baseline.subarray(0, end), COMMENT, baseline.subarray(end)]),
    changed,
  };
  const paths = Object.entries(files).map(([role, bytes]) => {
    const path = join(folder, `${name} ${role}.png`);
    writeFileSync(path, bytes);
    return [role, path];
  });
  return { name, ...Object.fromEntries(paths) };
}

export async function screenshotPair(folder: string, name: string, scale: number): Promise<Pair> {
  writeFileSync(join(folder, 'page.html'), pageOfText());
  const { page, close } = await browse(join(folder, 'page.html'), [1920, 1080], scale);
  const baseline = await page.screenshot();
  await page
    .locator('p')
    .nth(5)
    .evaluate((paragraph) => paragraph.prepend('one more word '));
  const changed = await page.screenshot();
  await close();
  return writePair(folder, name, baseline, changed);
}

/** The changed one has every pixel shifted a little. */
export async function photoPair(folder: string, name: string, source: string): Promise<Pair> {
  const size = { width: 3840, height: 2160 };
  const photo = await toRgb(await open(source));
  const encode = async (shift: number): Promise<Buffer> => {
    const data = Buffer.from(await readSamples(await resize(photo, { size, shift: [shift, 0], extend: true })));
    return PNG.sync.write(
      { ...size, data },
      { inputColorType: 2, colorType: 2, inputHasAlpha: false, deflateLevel: 6, deflateStrategy: 1 },
    );
  };
  return writePair(folder, name, await encode(0), await encode(0.5));
}
