import { writeFileSync } from 'node:fs';

/** An array of f32 in C order, whose numbers `value` gives by their index. */
export function writeNpy(path: string, shape: number[], value: (index: number) => number): string {
  const header = `${`{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`.padEnd(117)}\n`;
  const numbers = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => value(index));
  writeFileSync(
    path,
    Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, 'latin1'), Buffer.from(numbers.buffer)]),
  );
  return path;
}
