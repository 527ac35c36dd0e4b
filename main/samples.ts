import { copyFile, mkdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { app } from 'electron';
import type { Start } from '../app/model/messages.ts';
import { packagePath } from '../app/system/package.ts';
import { grant } from './grants.ts';
import { mapPaths, pathsIn } from './paths.ts';
import { profilePath } from './profile.ts';

const SAMPLES: Start['samples'] = {
  picture: { path: 'sunset.png' },
  twin: { path: 'sunset-twin.png' },
  // Wrong on purpose: its rows are 512 bytes apart.
  wrongPitch: { path: 'wrong-pitch.bin', raw: 'nv12:480x270' },
  halfTexel: { path: 'half-texel.png' },
  faintMask: { path: 'faint-mask.pfm' },
};

/** A packaged app keeps its samples in an archive that may move, so it shows copies in the profile. */
export async function provideSamples(): Promise<Start['samples']> {
  const original = (name: string): string => packagePath('assets/samples', name);
  const samples = mapPaths(SAMPLES, app.isPackaged ? (name) => profilePath('samples', name) : original);
  const paths = pathsIn(samples);
  if (app.isPackaged) {
    await mkdir(profilePath('samples'), { recursive: true });
    await Promise.all(paths.map((path) => copyFile(original(basename(path)), path)));
  }
  grant(paths);
  return samples;
}
