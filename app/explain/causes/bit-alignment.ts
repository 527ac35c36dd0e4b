import { depthOf, sampleTypeOf } from '../../model/image.ts';
import { bytesPerSample } from '../../model/samples.ts';
import { step } from '../../model/steps.ts';
import { type Moments, momentsOf } from '../moments.ts';
import { counted, type Proposal, type Side, type Suspect, type Wording } from '../suspect.ts';

/** The nearest whole number of bits by which the actual values lie above the reference's; 0 if unknown. */
export function bitsApart({ mean, variance }: Moments): number {
  const bits = Math.round(
    Math.log2((mean.actual ** 2 + variance.actual) / (mean.reference ** 2 + variance.reference)) / 2,
  );
  return Math.abs(bits) < 16 ? bits : 0;
}

export const shiftedBits = (bits: number): Wording => ({
  finding: `Values are shifted ${bits > 0 ? 'up' : 'down'} by ${counted(Math.abs(bits), 'bit')}`,
  hint: 'Mixing up low-bit and high-bit storage, such as yuv420p10le and P010, does this.',
  parameters: { bits },
});

export const bitAlignment: Suspect = {
  cause: 'bit-alignment',
  pointwise: true,
  least: 0.9,
  propose({ colours, code, info, limits: [, high] }) {
    if (!code) return [];
    const moments = momentsOf(colours, (actual) => actual !== high);
    const bits = bitsApart(moments);
    const type = sampleTypeOf(info);
    // Half or double an 8-bit picture is far more likely a gain.
    if (Math.abs(bits) < (bytesPerSample(type) === 1 ? 2 : 1)) return [];
    const [larger, smaller] = bits > 0 ? (['actual', 'reference'] as const) : (['reference', 'actual'] as const);
    const gain = 2 ** Math.abs(bits);
    // Any large gain removes nearly all the error, so the fit must be as good as the lost bits allow.
    const bias = Math.abs(moments.mean[larger] / gain - moments.mean[smaller]);
    if (bias > 0.6 + 0.005 * Math.abs(moments.mean[smaller])) return [];
    if (moments.variance[smaller] > 1 && moments.correlation < 0.9) return [];
    const storage = { type, depth: depthOf(info) };
    const scaled = (side: Side, by: number, offset = 0): Proposal => ({
      side,
      steps: [step('convert', { ...storage, gain: by, offset })],
      ...shiftedBits(bits),
    });
    return [scaled(smaller, gain), scaled(larger, 1 / gain), scaled(larger, 1 / gain, 0.5 / gain - 0.5)].sort(
      (a, b) => Number(b.side === 'actual') - Number(a.side === 'actual'),
    );
  },
};
