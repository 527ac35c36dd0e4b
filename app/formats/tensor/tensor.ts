// An array of numbers in a file, whatever holds it.
import type { Word } from '../../model/raw/fields.ts';
import type { Memory } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import type { InputFile } from '../input.ts';

/** The bytes of an array's numbers. Positions count from the first. */
export interface Storage {
  /** For a look at a few. It is short, or empty, where they cannot be had cheaply. */
  peek(position: number, bytes: number): Promise<Buffer>;
  /** Memory that belongs to `compute`, and where in it the bytes start. */
  load(compute: Compute, position: number, bytes: number): Promise<{ memory: Memory; offset: number }>;
  /** What loading takes beside the bytes that are asked for. */
  workingBytes: number;
}

export interface Tensor {
  /** NumPy's name without a byte order, such as `f4`, or `bf16`. */
  dtype: string;
  word: Word;
  bigEndian: boolean;
  fortran: boolean;
  shape: readonly number[];
  storage: Storage;
}

/** The samples along one axis, and the bytes between them. */
export interface Axis {
  count: number;
  stride: number;
}

export const countOf = (shape: readonly number[]): number => shape.reduce((product, side) => product * side, 1);

export const storageAt = (file: InputFile, start: number): Storage => ({
  peek: (position, bytes) => file.bytes(start + position, bytes),
  load: async (compute, position, bytes) => ({
    memory: await file.memory(compute, start + position, bytes),
    offset: 0,
  }),
  workingBytes: 0,
});
