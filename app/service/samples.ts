import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Start } from '../model/messages.ts';
import { packagePath } from '../system/package.ts';
import type { Shared } from './client.ts';

const SAMPLES: Start['samples'] = {
  picture: { path: 'sunset.png' },
  twin: { path: 'sunset-twin.png' },
  // Wrong on purpose: its rows are 512 bytes apart.
  wrongPitch: { path: 'wrong-pitch.bin', raw: 'nv12:480x270' },
  halfTexel: { path: 'half-texel.png' },
  faintMask: { path: 'faint-mask.pfm' },
};

export async function provideSamples({ profile, copiesSamples }: Shared): Promise<Start['samples']> {
  const originals = packagePath('assets/samples');
  const folder = copiesSamples ? join(profile.folder, 'samples') : originals;
  if (copiesSamples) {
    await mkdir(folder, { recursive: true });
    await Promise.all(Object.values(SAMPLES).map(({ path }) => copyFile(join(originals, path), join(folder, path))));
  }
  const located = Object.entries(SAMPLES).map(([name, each]) => [name, { ...each, path: join(folder, each.path) }]);
  return Object.fromEntries(located);
}
