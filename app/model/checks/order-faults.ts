// Says in words how a clip's frames are out of order.
import type { Explanation } from '../corrections.ts';
import type { Pairing } from './alignment.ts';
import type { OrderFault } from './sequence.ts';
import { counted, type Mismatch } from './verdict.ts';

const NAMED_FAULTS = 5;
const LISTED_FRAMES = 8;

type Found = Omit<OrderFault, 'text'>;

const framesFrom = (first: number, count: number): string =>
  count === 1 ? `frame ${first}` : `frames ${first} ${count === 2 ? 'and' : 'to'} ${first + count - 1}`;

function textOf({ kind, frame, reference, count }: Found, pairing: Pairing): string {
  const [ours, is] = [framesFrom(frame, count), count === 1 ? 'is' : 'are'];
  const shown = pairing.slice(frame, frame + count).filter((each) => each !== null);
  const order = count <= LISTED_FRAMES ? `: they are the reference's ${shown.join(', ')}` : '';
  const isFrozen = shown.every((each) => each === reference);
  const clauses = {
    missing: `${reference === 0 ? 'the clip starts late: ' : ''}${framesFrom(reference, count)} ${is} missing`,
    repeated: `${framesFrom(reference, isFrozen ? 1 : count)} ${isFrozen ? 'is' : 'are'} repeated, as ${ours}`,
    reordered: `${ours} are out of order${order}`,
    extra: `${ours} ${is} not in the reference`,
  };
  return `${clauses[kind].replace(/^./, (letter) => letter.toUpperCase())}.`;
}

/** Frames that the reference lacks, or that were shown before. */
function surplusIn(pairing: Pairing): { faults: Found[]; firstShown: Map<number, number> } {
  const faults: Found[] = [];
  const firstShown = new Map<number, number>();
  let next = 0;
  for (const [frame, shown] of pairing.entries()) {
    if (shown !== null && !firstShown.has(shown)) {
      firstShown.set(shown, frame);
      next = shown + 1;
      continue;
    }
    const [kind, last] = [shown === null ? 'extra' : 'repeated', faults.at(-1)] as const;
    const follows = last?.kind === kind && last.frame + last.count === frame;
    const isFrozen = follows && shown === last.reference && shown === pairing[frame - 1];
    const isReplayed = follows && shown === last.reference + last.count && pairing[frame - 1] === shown - 1;
    if (follows && (shown === null || isFrozen || isReplayed)) last.count++;
    else faults.push({ kind, frame, reference: shown ?? next, count: 1 });
  }
  return { faults, firstShown };
}

function missingIn(firstShown: Map<number, number>, frames: number): Found[] {
  const faults: Found[] = [];
  let [expected, place] = [0, 0];
  for (const shown of [...Int32Array.from(firstShown.keys()).sort(), frames]) {
    const frame = firstShown.get(shown) ?? place;
    if (shown > expected) faults.push({ kind: 'missing', frame, reference: expected, count: shown - expected });
    [expected, place] = [shown + 1, frame + 1];
  }
  return faults;
}

/** The shortest stretches outside which all frames are in order. */
function reorderedIn(firstShown: Map<number, number>): Found[] {
  const [shown, frames] = [[...firstShown.keys()], [...firstShown.values()]];
  const sorted = Int32Array.from(shown).sort();
  const faults: Found[] = [];
  for (let start = 0, end = 0, greatest = -1; end < shown.length; end++) {
    greatest = Math.max(greatest, shown[end] as number);
    if (greatest > (sorted[end] as number)) continue;
    const [frame = 0, last = 0, reference = 0] = [frames[start], frames[end], sorted[start]];
    if (end > start) faults.push({ kind: 'reordered', frame, reference, count: last - frame + 1 });
    start = end + 1;
  }
  return faults;
}

/** `frames` is the length of the reference. */
export function orderFaultsOf(pairing: Pairing, frames: number): OrderFault[] {
  const { faults, firstShown } = surplusIn(pairing);
  return [...faults, ...missingIn(firstShown, frames), ...reorderedIn(firstShown)]
    .sort((a, b) => a.frame - b.frame)
    .map((fault) => ({ ...fault, text: textOf(fault, pairing) }));
}

export function orderMismatches(faults: readonly OrderFault[]): Mismatch[] {
  const more = faults.length - NAMED_FAULTS;
  const rest = more > 0 ? [`The order of the frames has ${counted(more, 'further fault')}.`] : [];
  const texts = [...faults.slice(0, NAMED_FAULTS).map(({ text }) => text), ...rest];
  return texts.map((text) => ({ subject: 'order of frames', text }));
}

const USUAL_CAUSES: Record<OrderFault['kind'], string> = {
  missing: 'A full queue, a seek or a change of frame rate usually loses frames.',
  repeated: 'A change of frame rate, or a buffer that was shown again before it was filled, usually does that.',
  reordered: "Frames that are kept in a decoder's order, or in that in which threads finish, usually do that.",
  extra: 'Frames that a decoder gives before it has started, or that a player adds, usually do that.',
};

/** `removed` is the share of the squared error that pairing the frames rightly removes. */
export function orderExplanation(faults: readonly OrderFault[], removed: number): Explanation {
  const [{ kind, frame, reference, count, text }] = faults as [OrderFault];
  const share = `Pairing the frames by their content removes ${Math.floor(100 * removed)}% of the squared error.`;
  return {
    cause: 'frame-order',
    summary: `${text} ${share} ${USUAL_CAUSES[kind]}`,
    removed,
    parameters: { kind, frame, reference, count, faults: faults.length },
    steps: { actual: [], reference: [] },
  };
}
