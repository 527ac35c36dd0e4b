import { execFileSync, spawnSync } from 'node:child_process';
import { readSamples } from '../../app/index.ts';
import { channelNames } from '../../app/model/image.ts';

export const hasFfmpeg = spawnSync('ffmpeg', ['-version']).status === 0;

export const ffmpeg = (args: string[], input?: Uint8Array) =>
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { input, maxBuffer: 1 << 30 });

/** A file's frames as ffmpeg decodes them, in a pixel format or else in the decoder's own. */
export const decoded = (path: string, format?: string, before: string[] = []) =>
  ffmpeg(['-noautorotate', ...before, '-i', path, '-f', 'rawvideo', ...(format ? ['-pix_fmt', format] : []), '-']);

export const bytesOf = (samples) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);

/** The named channels, one after the other. */
export async function planarBytes(image, names = channelNames(image)) {
  const planes = [];
  for (const name of names) planes.push(bytesOf(await readSamples(image, name)));
  return Buffer.concat(planes);
}

/** The named channels, interleaved. */
export async function packedBytes(image, names = channelNames(image)) {
  const planes = await Promise.all(names.map((name) => readSamples(image, name)));
  const packed = new planes[0].constructor(planes[0].length * names.length);
  for (const [index, plane] of planes.entries()) {
    for (let at = 0; at < plane.length; at++) packed[at * names.length + index] = plane[at];
  }
  return bytesOf(packed);
}

export const valuesOf = async (image, channel?) => [...(await readSamples(image, channel))];

/** The bytes of a .npy file. */
export function npy(descr: string, shape: number[], data: Uint8Array, fortran = false) {
  const text = `{'descr': '${descr}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }\n`;
  return Buffer.concat([Buffer.from('\x93NUMPY\x01\0', 'latin1'), Buffer.of(text.length, 0), Buffer.from(text), data]);
}
