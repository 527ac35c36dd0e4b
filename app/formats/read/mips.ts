// A texture's mip levels are its layers. Its cube faces, array slices or depth slices are the frames of each.
import type { Size } from '../../model/geometry.ts';
import { MAIN_LAYER } from '../../model/layers.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { damaged } from '../faults.ts';
import type { Layer, Picture } from '../reader.ts';
import type { Surface } from './texels.ts';

export const CUBE_FACES: readonly string[] = ['+X', '-X', '+Y', '-Y', '+Z', '-Z'];

export interface Texture extends Size {
  format: string;
  /** Of a volume, and otherwise 1. It is halved with each level. */
  depth: number;
  /** The length of an array, and otherwise 1. */
  elements: number;
  /** Of a cube, and otherwise none. */
  faces: readonly string[];
  levels: number;
  facts?: Picture['facts'];
}

export interface Level extends Size {
  depth: number;
  frames: number;
}

export function levelsOf(texture: Texture): Level[] {
  const { levels, elements, faces } = texture;
  if (2 ** (levels - 1) > 2 * Math.max(texture.width, texture.height, texture.depth))
    throw damaged(`it claims ${levels} mip levels, which is more than its size allows`);
  return Array.from({ length: levels }, (_, level) => {
    const halved = (side: number): number => Math.max(1, side >>> level);
    const depth = halved(texture.depth);
    const frames = depth * elements * (faces.length || 1);
    return { width: halved(texture.width), height: halved(texture.height), depth, frames };
  });
}

/** Where the frames of one level lie. */
export interface Stored {
  surface: Surface;
  frames: number;
  /** Read at once, to decode one frame. */
  workingBytes: number;
  decode(compute: Compute, frame: number): Promise<Plane>;
}

export function mipLayers({ format, faces, facts }: Texture, levels: readonly Stored[]): Layer[] {
  return levels.map(({ surface: { plane, meaning }, frames, workingBytes, decode }, level) => ({
    name: level ? `mip${level}` : MAIN_LAYER,
    ...{ width: plane.width, height: plane.height, channels: plane.channels, frames },
    picture(frame) {
      const face = faces[frame % faces.length];
      return {
        ...{ width: plane.width, height: plane.height, planes: [plane], meaning, workingBytes },
        facts: { ...facts, tags: { 'stored as': format, ...(face && { face }), ...facts?.tags } },
        decode: async (compute) => ({ planes: [await decode(compute, frame)] }),
      };
    },
  }));
}
