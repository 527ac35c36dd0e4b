import { channelLabel } from '../../model/image.ts';
import type { Evidence } from '../evidence.ts';
import { type Line, lineStep } from '../line.ts';
import { type Moments, momentsOf, type Values } from '../moments.ts';
import type { Proposal, Suspect } from '../suspect.ts';

const LEAST_CORRELATION = 0.9;
/** Of the effect on the channel that changed most. */
const WORTH_NAMING = 0.02;
const HINT = 'A change of brightness, contrast or normalisation does this.';

const short = (value: number): number => Number(value.toPrecision(4));

/** Saturated samples say nothing about the line. */
function unclipped({ limits: [low, high] }: Evidence, channels: readonly Values[]): Moments {
  const moments = momentsOf(channels, (actual) => actual !== low && actual !== high);
  return moments.count > 0 ? moments : momentsOf(channels);
}

const offsetOnly = ({ mean }: Moments): Line => ({ gain: 1, offset: short(mean.actual - mean.reference) });

/** None unless the channel really is a line: least squares alone would gladly fade another picture to grey. */
function lineThrough(moments: Moments, noise: number): Line | undefined {
  const { mean, variance, correlation } = moments;
  if (Math.abs(correlation) < LEAST_CORRELATION) {
    return Math.max(variance.actual, variance.reference) < noise ** 2 ? offsetOnly(moments) : undefined;
  }
  const gain = short(correlation * Math.sqrt(variance.actual / variance.reference));
  return { gain, offset: short(mean.actual - gain * mean.reference) };
}

const isFiniteLine = (line?: Line): boolean => line !== undefined && Number.isFinite(line.gain + line.offset);

function describe({ gain, offset }: Line): string {
  const brief = (value: number): number => Number(value.toPrecision(3));
  if (gain === 1) return `${brief(Math.abs(offset))} ${offset < 0 ? 'lower' : 'higher'}`;
  const scaled = `multiplied by ${Math.abs(gain - 1) < 0.01 ? gain : brief(gain)}`;
  return offset === 0 ? scaled : `${scaled} and offset by ${offset < 0 ? '' : '+'}${brief(offset)}`;
}

/** Nearly every sample that is not saturated follows a gain; a recoloured button leaves most of a page alone. */
function isWidespread({ colours, limits: [low, high] }: Evidence): boolean {
  let [free, changed] = [0, 0];
  for (const { actual, reference } of colours) {
    for (let i = 0; i < actual.length; i++) {
      const same = actual[i] === reference[i];
      if (!same) changed++;
      if (!same || (actual[i] !== low && actual[i] !== high && actual[i] !== 0)) free++;
    }
  }
  return changed > free / 5;
}

export const gainOffset: Suspect = {
  cause: 'gain-offset',
  pointwise: true,
  least: 0.6,
  propose(evidence) {
    const { colours, images, noise, code, peak, saturate } = evidence;
    if (colours.length === 0 || !isWidespread(evidence)) return [];
    const all = unclipped(evidence, colours);
    // One flat colour can be turned into any other, so only a common offset says something about it.
    const varied = colours.some(({ moments }) => moments.variance.reference > code);
    const common = varied ? lineThrough(all, noise) : undefined;
    const lines = [offsetOnly(all)];
    if (common && all.mean.reference !== 0)
      lines.push({ gain: short(all.mean.actual / all.mean.reference), offset: 0 });
    if (common) lines.push(common);
    const proposals = lines.filter(isFiniteLine).map(
      (line): Proposal => ({
        side: 'reference',
        steps: [lineStep(images.reference, () => line), ...saturate],
        finding: `Values are ${describe(line)}`,
        hint: HINT,
        parameters: { ...line },
      }),
    );

    const own = new Map(colours.map((channel) => [channel.name, lineThrough(unclipped(evidence, [channel]), noise)]));
    if (colours.length === 1 || !varied || ![...own.values()].every(isFiniteLine)) return proposals;
    const fitted = [...own] as [string, Line][];
    const effectOf = ({ gain, offset }: Line): number => Math.abs(gain - 1) * peak + Math.abs(offset);
    const greatest = Math.max(...fitted.map(([, line]) => effectOf(line)));
    const changed = fitted.filter(([, line]) => effectOf(line) > WORTH_NAMING * greatest);
    const perChannel: Proposal = {
      side: 'reference',
      steps: [lineStep(images.reference, (name) => own.get(name) as Line), ...saturate],
      finding: changed.map(([name, line]) => `${channelLabel(name)} is ${describe(line)}`).join(', '),
      hint: HINT,
      parameters: Object.fromEntries(
        fitted.flatMap(([name, { gain, offset }]) => [
          [`${name}.gain`, gain],
          [`${name}.offset`, offset],
        ]),
      ),
    };
    return [...proposals, perChannel];
  },
};
