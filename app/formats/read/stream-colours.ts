// The colours that an AV1 or HEVC stream states itself. They count where its container says nothing, as in most phones' files.
import { UNSPECIFIED } from '../../model/code-points.ts';
import { unlessCutShort } from '../faults.ts';

/** H.273's numbers, and 1 for the full range. */
export type CodePoints = [primaries: number, transfer: number, matrix: number, isFull: number];

const [AV1_SEQUENCE_HEADER, HEVC_SEQUENCE_SET, EXTENDED_ASPECT] = [1, 33, 255];
const AV1_RGB = '1,13,0';

/** Past the end it throws a RangeError. */
class Bits {
  at = 0;

  constructor(private readonly bytes: Buffer) {}

  take(count = 1): number {
    let value = 0;
    for (const end = this.at + count; this.at < end; this.at++)
      value = 2 * value + ((this.bytes.readUInt8(this.at >> 3) >> (7 - (this.at & 7))) & 1);
    return value;
  }

  /** An exponential Golomb code. With a count, it gives the last of so many. */
  golomb(count = 1): number {
    let value = 0;
    for (let done = 0; done < count; done++) {
      let zeros = 0;
      while (!this.take()) zeros++;
      value = 2 ** zeros - 1 + this.take(zeros);
    }
    return value;
  }

  /** Passes a field that is there only if the flag before it is set. */
  optional(count: number): number {
    return this.take() && this.take(count);
  }

  description(): [number, number, number] {
    return this.take() ? [this.take(8), this.take(8), this.take(8)] : [UNSPECIFIED, UNSPECIFIED, UNSPECIFIED];
  }
}

function passOperatingPoints(bits: Bits): void {
  const hasDelays = bits.take();
  for (let left = bits.take(5); left >= 0; left--) {
    bits.take(12);
    if (bits.take(5) > 7) bits.take();
    if (hasDelays) bits.optional(4);
  }
}

function passInterTools(bits: Bits): void {
  bits.take(4);
  const hasOrderHints = bits.take();
  if (hasOrderHints) bits.take(2);
  const hasScreenTools = bits.take() || bits.take();
  if (hasScreenTools && !bits.take()) bits.take();
  if (hasOrderHints) bits.take(3);
}

function inSequenceHeader(bits: Bits): CodePoints | undefined {
  const [profile, isReduced] = [bits.take(3), bits.take(2) & 1];
  if (isReduced) bits.take(5);
  // A still picture has no timing.
  else if (bits.take()) return undefined;
  else passOperatingPoints(bits);
  bits.take(bits.take(4) + bits.take(4) + 2);
  if (!isReduced) bits.optional(7);
  bits.take(3);
  if (!isReduced) passInterTools(bits);
  bits.take(3);
  if (bits.take() && profile === 2) bits.take();
  const isGrey = profile !== 1 && bits.take();
  const description = bits.description();
  return [...description, !isGrey && String(description) === AV1_RGB ? 1 : bits.take()];
}

/** `data` starts with the units that come before the first frame. */
export const av1Colours = (data: Buffer): CodePoints | undefined =>
  unlessCutShort(() => {
    for (const bits = new Bits(data); ; ) {
      const [kind, hasExtension, hasLength] = [bits.take(5), bits.take(), bits.take(2) >> 1];
      bits.take(8 * hasExtension);
      let length = 0;
      for (let scale = 1, more = hasLength; more; scale *= 128)
        [more, length] = [bits.take(), length + scale * bits.take(7)];
      if (kind === AV1_SEQUENCE_HEADER) return inSequenceHeader(bits);
      if (!hasLength || length > data.length) return undefined;
      bits.at += 8 * length;
    }
  });

function passScalingLists(bits: Bits): void {
  for (const [size, lists] of [6, 6, 6, 2].entries())
    for (let list = 0; list < lists; list++) bits.golomb(bits.take() ? (size ? 64 : 16) + Number(size > 1) : 1);
}

function passReferenceSets(bits: Bits): void {
  for (let set = 0, sets = bits.golomb(), pictures = 0; set < sets; set++) {
    if (set > 0 && bits.take()) {
      bits.take();
      bits.golomb();
      let kept = 0;
      for (let picture = 0; picture <= pictures; picture++) kept += bits.take() || bits.take();
      pictures = kept;
    } else {
      pictures = bits.golomb() + bits.golomb();
      for (let picture = 0; picture < pictures; picture++) {
        bits.golomb();
        bits.take();
      }
    }
  }
}

/** Passes all of a sequence parameter set that comes before its usability information. */
function passCodingTools(bits: Bits): void {
  const moreLayers = (bits.take(24) >> 1) & 7;
  bits.take(96);
  const flags = Array.from({ length: moreLayers && 8 }, () => bits.take(2)).slice(0, moreLayers);
  for (const both of flags) bits.take(88 * (both >> 1) + 8 * (both & 1));
  if (bits.golomb(2) === 3) bits.take();
  bits.golomb(2);
  if (bits.take()) bits.golomb(4);
  const orderBits = bits.golomb(3) + 4;
  bits.golomb(3 * (1 + bits.take() * moreLayers) + 6);
  if (bits.optional(1)) passScalingLists(bits);
  if (bits.take(3) & 1) {
    bits.take(8);
    bits.golomb(2);
    bits.take();
  }
  passReferenceSets(bits);
  if (bits.take()) bits.take(bits.golomb() * (orderBits + 1));
  bits.take(2);
}

export const hevcColours = (parameterSets: readonly Buffer[]): CodePoints | undefined =>
  unlessCutShort(() => {
    const set = parameterSets.find((unit) => unit.readUInt8() >> 1 === HEVC_SEQUENCE_SET);
    if (!set) return undefined;
    const bits = new Bits(Buffer.from(set.toString('latin1').replaceAll('\0\0\x03', '\0\0'), 'latin1'));
    passCodingTools(bits);
    if (!bits.take()) return undefined;
    if (bits.optional(8) === EXTENDED_ASPECT) bits.take(32);
    bits.optional(1);
    if (!bits.take()) return undefined;
    const isFull = bits.take(4) & 1;
    return [...bits.description(), isFull];
  });
