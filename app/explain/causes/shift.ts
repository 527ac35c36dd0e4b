import { kernelOf } from '../../model/filters.ts';
import { extentOf, type Pair, perAxis, type Rect, rectOf, type Span } from '../../model/geometry.ts';
import { channelOf, subsamplingOf } from '../../model/image.ts';
import { step } from '../../model/steps.ts';
import { findWholeShift } from '../correlate.ts';
import type { Evidence } from '../evidence.ts';
import { busySpots, readPatches } from '../patches.ts';
import { fitShift, patchErrors, type ShiftFit } from '../subpixel.ts';
import { leastBy, type Proposal, rounded, type Suspect, signed } from '../suspect.ts';

const LEAST = 0.4;
/** With less than this share of the error left, no larger shift is sought. */
const CLOSE_FIT = 0.05;
const LEAST_OVERLAP = 0.2;

function hintFor(shift: Pair): string {
  const sizes = shift.map(Math.abs).filter(Boolean);
  if (sizes.every((size) => Math.abs(size - 0.5) <= 0.05)) {
    return `${shift.some((each) => each < 0) ? 'An extra' : 'A missing'} half-texel offset does this.`;
  }
  if (!sizes.every(Number.isInteger)) return 'Another convention for where pixel centres lie does this.';
  return sizes.every((size) => size === 1)
    ? 'An off-by-one origin does this.'
    : 'A wrong origin, crop or margin does this.';
}

/** The pixels whose every tap lies inside the image: the rest depends on edge handling that cannot be known. */
function sharedArea({ info }: Evidence, move: Pair, { filter }: ShiftFit): Rect {
  return rectOf(
    perAxis((axis): Span => {
      const factor = subsamplingOf(info)[axis];
      const extent = extentOf(info, axis);
      const samples = move[axis] / factor;
      const reach = Number.isInteger(samples)
        ? 0
        : Math.min(kernelOf(filter, 3).radius - 1, Math.floor(extent / factor / 8));
      const lost = (towards: number): number => Math.max(Math.ceil(towards) + reach, 0) * factor;
      return [lost(samples), extent - lost(-samples)];
    }),
  );
}

function proposalFor(evidence: Evidence, fit: ShiftFit): Proposal[] {
  const { shift, side, filter } = fit;
  const [x, y] = shift;
  const move = perAxis((axis) => (side === 'actual' ? 0 - shift[axis] : shift[axis]));
  const area = sharedArea(evidence, move, fit);
  const { width, height } = evidence.info;
  if ((x === 0 && y === 0) || area.width < 1 || area.width * area.height < LEAST_OVERLAP * width * height) return [];
  const whole = shift.every(Number.isInteger);
  return [
    {
      side,
      steps: [step('resize', { shift: move, filter, extend: true })],
      area,
      finding: `Shifted by ${shift.map((each) => signed(each, whole ? 0 : 2)).join(', ')} px`,
      hint: hintFor(shift),
      parameters: whole ? { x, y } : { x, y, filter },
    },
  ];
}

export const shift: Suspect = {
  cause: 'shift',
  pointwise: false,
  least: LEAST,
  async propose(evidence) {
    const { pair, info, compute } = evidence;
    const fullSize = evidence.channels.filter(({ name }) =>
      channelOf(info, name).subsampling.every((each) => each === 1),
    );
    const clearest = leastBy(fullSize, ({ moments }) => -moments.meanSquaredError);
    if (!clearest || info.width * info.height < 16) return [];
    const channels = {
      actual: channelOf(pair.actual, clearest.name),
      reference: channelOf(pair.reference, clearest.name),
    };
    const signals = { actual: [[channels.actual, 1]], reference: [[channels.reference, 1]] } as const;
    const spots = busySpots(evidence, clearest.reference);
    const inPlace = await readPatches(compute, signals, spots, [0, 0]);
    const errors = patchErrors(inPlace);
    // Where most of the picture has stayed put, only a part of it can have moved.
    if (errors.filter(Boolean).length <= errors.length / 2) return [];
    const before = errors.reduce((sum, error) => sum + error);

    let fit = fitShift(inPlace);
    if (fit.error > CLOSE_FIT * before) {
      const offset = await findWholeShift(compute, channels, spots);
      const patches = offset.some(Boolean) ? await readPatches(compute, signals, spots, offset) : undefined;
      const far = patches?.patches.length ? fitShift(patches) : undefined;
      if (far && far.error < fit.error)
        fit = { ...far, shift: perAxis((axis) => rounded(offset[axis] + far.shift[axis], 2)) };
    }
    return fit.error < (1 - LEAST) * before ? proposalFor(evidence, fit) : [];
  },
};
