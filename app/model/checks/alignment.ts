// Finds which frame of the reference each frame of a clip shows, from small sketches of both.

/** As in native/checks/frames.h. The squared distance of two sketches is that of their frames, to about an eighth. */
export const SKETCH_LENGTH = 128;
/** The most frames that one fault may skip. */
export const MOST_SKIPPED = 250;

/** A frame must be this many times nearer to another than to its own, to suggest that it is the other. */
const NEARER = { beside: 1.6, far: 2 };
const BESIDE = 2;
const FAR_SEARCH_EVERY = 16;
/** Frames whose squared distance is a greater share of their power than this are other pictures. */
const MOST_UNLIKE = 0.04;
/** Costs are logarithms of distances. Less than `free` is the sketches' noise, and `step` is that of changing the offset. */
const COST = { free: 0.4, step: 0.5, unlike: Math.log(10) };
const NEARBY = 16;

/** The sketches of a clip's frames, one after another. */
export interface Sketches {
  actual: Float32Array;
  reference: Float32Array;
}

/** For each frame of the actual, the reference's that it shows. */
export type Pairing = (number | null)[];

const ZERO = new Float32Array(SKETCH_LENGTH);

function distanceOf(ours: Float32Array, frame: number, theirs: Float32Array, other: number, most = Infinity): number {
  if (other < 0 || other * SKETCH_LENGTH >= theirs.length) return Infinity;
  let sum = 0;
  for (
    let a = frame * SKETCH_LENGTH, b = other * SKETCH_LENGTH, end = a + SKETCH_LENGTH;
    a < end && sum < most;
    a++, b++
  )
    sum += ((ours[a] as number) - (theirs[b] as number)) ** 2;
  return sum;
}

type Distance = (frame: number, offset: number, most?: number) => number;

/** Each frame's likeliest offset by itself. It stays that of the frame before, unless another is clearly better. */
function follow({ actual }: Sketches, distance: Distance): { offsets: Int32Array; distances: Float64Array } {
  const frames = actual.length / SKETCH_LENGTH;
  const [offsets, distances] = [new Int32Array(frames), new Float64Array(frames)];
  for (let frame = 0, offset = 0; frame < frames; frame++) {
    const own = distance(frame, offset);
    const hasJumped = own > NEARER.far * (distances[frame - 1] ?? 0);
    const reach = hasJumped || frame % FAR_SEARCH_EVERY === 0 ? MOST_SKIPPED : BESIDE;
    let [best, least] = [offset, own];
    // Past the reference's end, any frame of a still scene would look like a repeat.
    for (let step = 1; step <= reach && least > 0 && own < Infinity; step++)
      for (const other of [offset + step, offset - step]) {
        const most = Math.min(least, own / (step > BESIDE ? NEARER.far : NEARER.beside));
        const found = distance(frame, other, most);
        if (found < most) [best, least] = [other, found];
      }
    // In a fade or a dull scene, a frame that is merely too bright fits a whole stretch about as well.
    const standsOut = (): boolean =>
      [-2, -1, 1, 2].some(
        (step) => distance(frame, best + step) > NEARER.beside * least && distance(frame, best + step) < Infinity,
      );
    if (best !== offset && least < MOST_UNLIKE * distanceOf(actual, frame, ZERO, 0) && standsOut()) offset = best;
    offsets[frame] = offset;
    distances[frame] = distance(frame, offset);
  }
  return { offsets, distances };
}

interface Path {
  offset: number;
  cost: number;
  /** It shows no frame of the reference at all well. */
  isUnlike: boolean;
  before: Path | undefined;
}

const cheapestOf = (paths: readonly Path[]): Path => paths.reduce((a, b) => (b.cost < a.cost ? b : a));

/** The offsets that explain the whole clip best with the fewest changes, by Viterbi's algorithm. */
function cheapestPath({ offsets, distances }: ReturnType<typeof follow>, distance: Distance): Path[] {
  let paths: Path[] = [{ offset: 0, cost: 0, isUnlike: false, before: undefined }];
  // Keeps the logarithm finite where frames are equal.
  const floor = 1e-12;
  for (let frame = 0; frame < offsets.length; frame++) {
    const [from, to] = [Math.max(frame - NEARBY, 0), frame + NEARBY + 1];
    const nearby = distances.slice(from, to).filter(Number.isFinite).sort();
    const usual = Math.log((nearby[(nearby.length - 1) >> 1] ?? 0) + floor);
    const best = cheapestOf(paths);
    const kept = new Map(paths.filter(({ cost }) => cost <= best.cost + COST.step).map((path) => [path.offset, path]));
    const tried = [...new Set([best.offset, 0, ...kept.keys(), ...offsets.subarray(from, to)])];
    const logs = tried.map((offset) => Math.log(distance(frame, offset) + floor));
    const least = Math.min(...logs);
    // A frame that is ruined, or foreign, says nothing of the order.
    const unlike = Math.max(usual, Math.min(least, usual + COST.unlike) - COST.unlike / 2) + COST.unlike;
    const isRuined = least > unlike;
    paths = tried.map((offset, index) => {
      const [log, same] = [logs[index] as number, kept.get(offset)];
      const own = isRuined ? 0 : Math.max(Math.min(log - least, COST.unlike) - COST.free, 0);
      return {
        offset,
        cost: (same?.cost ?? best.cost + COST.step) + own,
        isUnlike: log > unlike,
        before: same ?? best,
      };
    });
  }
  const path: Path[] = [];
  for (let each = cheapestOf(paths); each.before; each = each.before) path.push(each);
  return path.reverse();
}

/** Undefined where nothing speaks against pairing the frames by their numbers. */
export function align(sketches: Sketches): Pairing | undefined {
  const { actual, reference } = sketches;
  const distance: Distance = (frame, offset, most) => distanceOf(actual, frame, reference, frame + offset, most);
  const followed = follow(sketches, distance);
  if (followed.offsets.every((offset) => offset === 0)) return undefined;
  const path = cheapestPath(followed, distance);
  if (path.every(({ offset }) => offset === 0)) return undefined;

  // Of the frames that were put with one of the reference's, those that are unlike it were inserted.
  const nearest = new Map<number, number>();
  for (const [frame, { offset }] of path.entries()) {
    const rival = nearest.get(frame + offset);
    if (rival === undefined || distance(frame, offset) < distance(rival, frame + offset - rival))
      nearest.set(frame + offset, frame);
  }
  return path.map(({ offset, isUnlike }, frame) => {
    const isForeign = isUnlike && nearest.get(frame + offset) !== frame;
    return isForeign || distance(frame, offset) === Infinity ? null : frame + offset;
  });
}
