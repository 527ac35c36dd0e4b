// biome-ignore-all lint/suspicious/noControlCharactersInRegex: signatures are bytes
// How the containers of encoded video start. Each test takes a file's first bytes, read as Latin-1.

const SYNC_BYTE = 0x47;
const TS_PACKET_BYTES = 188;
/** Blu-ray and camcorders put a time before each packet. */
const TS_PREFIXES = [0, 4];
const LEAST_TS_PACKETS = 3;

/** Still pictures in the same boxes have brands of their own, and are tried first. Canon's raw files are no video. */
export const startsMp4 = (head: string): boolean =>
  /^.{4}ftyp(?!crx )/s.test(head) || /^.{4}(moov.{4}mvhd|(wide|free).{4}mdat)/s.test(head);

/** The bytes from one packet to the next, if this is a transport stream. */
export function tsStride(head: string): number | undefined {
  const prefix = TS_PREFIXES.find((first) => {
    const stride = TS_PACKET_BYTES + first;
    for (let at = first; at + 3 < head.length; at += stride) {
      // A packet says that it has a payload or an adaptation field, which flat samples of 0x47 do not.
      if (head.charCodeAt(at) !== SYNC_BYTE || (head.charCodeAt(at + 3) & 0x30) === 0) return false;
      if (at > LEAST_TS_PACKETS * stride) break;
    }
    return head.length >= LEAST_TS_PACKETS * stride;
  });
  return prefix === undefined ? undefined : TS_PACKET_BYTES + prefix;
}

/** A delimiter or a message may come before the sequence's parameters, which start with a known profile. */
export const startsH264 = (head: string): boolean =>
  /^\0{2,3}\x01[\x06\x09\x27\x47\x67]/.test(head) &&
  /\0\0\x01[\x27\x47\x67][\x2c\x42\x4d\x58\x64\x6e\x7a\xf4]/.test(head);

/** The video parameters have sixteen bits that are all set. */
export const startsHevc = (head: string): boolean =>
  /^\0{2,3}\x01[\x40\x46\x4e]\x01/.test(head) && /\0\0\x01\x40\x01..\xff\xff/s.test(head);

/** A temporal delimiter, and then a sequence header. */
export const startsObu = (head: string): boolean => head.startsWith('\x12\0\x0a');
