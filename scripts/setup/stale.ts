import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { globSync } from 'tinyglobby';
import { packagePath } from '../../app/system/package.ts';

export interface Product {
  name: string;
  /** Patterns for every file that goes into it. */
  inputs: string[];
  /** Whatever else it depends on. */
  settings?: string[];
  outputs: string[];
  make(): void | Promise<void>;
}

function fingerprint({ inputs, settings = [] }: Product): string {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  for (const path of globSync(inputs, { cwd: packagePath() }).sort()) {
    hash.update(path).update(readFileSync(packagePath(path)));
  }
  return hash.digest('hex');
}

const stampOf = (product: Product): string => packagePath('build/stamps', product.name);

export function isCurrent(product: Product): boolean {
  const isWhole = [stampOf(product), ...product.outputs.map((path) => packagePath(path))].every(existsSync);
  return isWhole && readFileSync(stampOf(product), 'utf8') === fingerprint(product);
}

export async function makeIfStale(product: Product): Promise<void> {
  if (isCurrent(product)) return;
  const stamp = stampOf(product);
  const wanted = fingerprint(product);
  console.log(`Building the ${product.name}.`);
  rmSync(stamp, { force: true });
  await product.make();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, wanted);
}
