import { extentOf, perAxis, rectOf, type Span, wholeOf } from '../../model/geometry.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { cropPlane, readPlane } from '../../runtime/planes.ts';
import type { Evidence } from '../evidence.ts';
import { counted, otherSide, type Proposal, type Side, type Suspect } from '../suspect.ts';

const LINES_PER_READ = 32;
const CHECKED_PER_LINE = 128;
const LEAST_DIFFERING = 0.7;

const EDGES = [
  { name: 'left', axis: 0, far: false },
  { name: 'right', axis: 0, far: true },
  { name: 'top', axis: 1, far: false },
  { name: 'bottom', axis: 1, far: true },
] as const;
type Edge = (typeof EDGES)[number];

/** Evenly spaced samples of a row or column, and the samples just before them. */
interface Line {
  channels: number;
  values: number[];
  neighbours: number[];
}

/** Lines of a plane, counted inwards from an edge. */
async function readLines(compute: Compute, plane: Plane, { axis, far }: Edge, [start, end]: Span): Promise<Line[]> {
  const extent = extentOf(plane, axis);
  const span: Span = far ? [extent - end, extent - start] : [start, end];
  const rect = rectOf(perAxis((each) => (each === axis ? span : [0, extentOf(plane, each)])));
  const samples = await readPlane(compute, cropPlane(plane, rect));
  const channels = plane.channels.length;
  const [across, along] = axis ? [rect.width * channels, channels] : [channels, rect.width * channels];
  const length = axis ? rect.width : rect.height;
  const lines = Array.from({ length: end - start }, (_, index) => {
    const line: Line = { channels, values: [], neighbours: [] };
    for (let i = 1; i < length; i += Math.ceil(length / CHECKED_PER_LINE)) {
      for (let channel = 0; channel < channels; channel++) {
        const place = index * across + i * along + channel;
        line.values.push(samples[place] as number);
        line.neighbours.push(samples[place - along] as number);
      }
    }
    return line;
  });
  return far ? lines.reverse() : lines;
}

const isConstant = ({ values, channels }: Line): boolean =>
  values.every((value, i) => Object.is(value, values[i % channels]));

const roughnessOf = ({ values, neighbours }: Line): number =>
  values.reduce((sum, value, i) => sum + Math.abs(value - (neighbours[i] as number)), 0) / values.length;

/** A fill or junk all along, where the other image has a picture. A bar that merely changed colour is neither. */
function isUnwritten(line: Line, other: Line, side: Side, { peak, info }: Evidence): boolean {
  const differing = line.values.filter((value, i) => !Object.is(value, other.values[i])).length;
  if (differing < LEAST_DIFFERING * line.values.length) return false;
  if (!isConstant(line)) return roughnessOf(line) > Math.max(peak / 6, 3 * roughnessOf(other));
  const isZero = line.values.slice(0, info.meaning.model === 'rgb' ? Math.min(line.channels, 3) : 1).every((v) => !v);
  return isZero || (side === 'actual' && !isConstant(other));
}

/** In samples of that plane. */
async function thicknessOf(evidence: Evidence, side: Side, index: number, edge: Edge): Promise<number> {
  const [plane, other] = [side, otherSide(side)].map((which) => evidence.pair[which].planes[index]) as [Plane, Plane];
  const most = Math.floor(extentOf(plane, edge.axis) * 0.75);
  let thickness = 0;
  for (let start = 0; start < most; ) {
    const span: Span = [start, Math.min(start ? start + LINES_PER_READ : 1, most)];
    const [lines, others] = await Promise.all([
      readLines(evidence.compute, plane, edge, span),
      readLines(evidence.compute, other, edge, span),
    ]);
    for (const [offset, line] of lines.entries()) {
      if (isUnwritten(line, others[offset] as Line, side, evidence)) thickness = start + offset + 1;
      else if (!isConstant(line) || thickness === 0) return thickness;
    }
    start = span[1];
  }
  return 0;
}

/** In pixels, so that the crop ends on whole chroma samples. */
async function marginOf(evidence: Evidence, side: Side, edge: Edge): Promise<number> {
  const { info } = evidence;
  const margins = await Promise.all(
    info.planes.map(async (plane, index) => {
      const lines = await thicknessOf(evidence, side, index, edge);
      const pixels = lines * plane.subsampling[edge.axis];
      const overhang = extentOf(plane, edge.axis) * plane.subsampling[edge.axis] - extentOf(info, edge.axis);
      return edge.far && lines ? pixels - overhang : pixels;
    }),
  );
  const factor = edge.far ? 1 : Math.max(...info.planes.map(({ subsampling }) => subsampling[edge.axis]));
  return Math.ceil(Math.max(...margins) / factor) * factor;
}

async function proposalFor(evidence: Evidence, side: Side): Promise<Proposal[]> {
  const margins = await Promise.all(EDGES.map((edge) => marginOf(evidence, side, edge)));
  const [left = 0, right = 0, top = 0, bottom = 0] = margins;
  const { width, height } = wholeOf(evidence.info);
  const area = { x: left, y: top, width: width - left - right, height: height - top - bottom };
  if (area.width < 1 || area.height < 1 || area.width * area.height < (width * height) / 5) return [];
  const parts = EDGES.flatMap(({ name, axis }, index) =>
    margins[index] ? [`${counted(margins[index], axis ? 'row' : 'column')} at the ${name}`] : [],
  );
  if (parts.length === 0) return [];
  const where = new Intl.ListFormat('en-GB').format(parts);
  return [
    {
      side,
      steps: [],
      area,
      finding: `${side === 'actual' ? 'Nothing was written to' : 'The reference has nothing written to'} ${where}`,
      hint: 'A launch grid or region that is rounded down does this.',
      parameters: { image: side, left, right, top, bottom },
    },
  ];
}

export const unwrittenEdge: Suspect = {
  cause: 'unwritten-edge',
  pointwise: false,
  least: 0.4,
  async propose(evidence) {
    if (Math.min(evidence.info.width, evidence.info.height) < 4) return [];
    return (await Promise.all([proposalFor(evidence, 'actual'), proposalFor(evidence, 'reference')])).flat();
  },
};
