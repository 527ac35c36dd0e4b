// The figures of each frame as a table.
import type { PairedFrame, PlaneFigures } from '../../model/checks/sequence.ts';
import type { Verdict } from '../../model/checks/verdict.ts';
import type { Figure } from '../../model/norms.ts';
import { writeAtomically } from '../../system/files.ts';

const quoted = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** Spelled as ffmpeg does, and as NumPy and pandas read them. */
const cell = (figure: Figure | undefined): string =>
  typeof figure !== 'number' ? 'nan' : figure === Infinity ? 'inf' : figure.toFixed(6);

/** A row for each frame of the actual that has a counterpart. Two single images are a clip of one frame. */
export function writePerFrame(path: string, { sequence, channels }: Verdict): Promise<void> {
  const single = Object.fromEntries<PlaneFigures>(channels.map((each) => [each.name, each]));
  const frames: Pick<PairedFrame, 'reference' | 'channels'>[] = sequence?.frames ?? [
    { reference: 0, channels: single },
  ];
  const names = (sequence?.channels ?? channels).map(({ name }) => name);
  const header = ['frame', ...names.flatMap((name) => [`psnr_${name}`, `ssim_${name}`].map(quoted))];
  const rows = frames.flatMap(({ reference, channels: planes }, frame) =>
    reference === null ? [] : [[frame, ...names.flatMap((name) => [planes[name]?.psnr, planes[name]?.ssim].map(cell))]],
  );
  return writeAtomically(path, [header, ...rows].map((row) => `${row.join(',')}\n`).join(''));
}
