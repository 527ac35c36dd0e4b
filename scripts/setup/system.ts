import { globSync } from 'tinyglobby';
import { outputOf, run } from '../shell.ts';

export type Purpose = 'build' | 'window' | 'tests';

/** Debian's name for a package (`new | old` where it was renamed), and how to tell on any Linux that it is there. */
type Packages = Record<string, () => boolean>;

const program = (name: string) => (): boolean => outputOf('sh', '-c', `command -v ${name}`) !== undefined;
const headers = (name: string) => (): boolean => outputOf('pkg-config', '--exists', name) !== undefined;
const library = (name: string) => (): boolean => outputOf('/sbin/ldconfig', '-p')?.includes(name) ?? false;

const PACKAGES: Record<Purpose, Packages> = {
  build: {
    cmake: program('cmake'),
    'g++': program('g++'),
    'ninja-build': program('ninja'),
    'pkg-config': program('pkg-config'),
    'libhwy-dev': headers('libhwy'),
    'libdeflate-dev': headers('libdeflate'),
    'libjpeg-dev': headers('libjpeg'),
    'libtiff-dev': headers('libtiff-4'),
    'libwebp-dev': headers('libwebp'),
    'libopenexr-dev': headers('OpenEXR'),
  },
  window: {
    'libgtk-3-0t64 | libgtk-3-0': library('libgtk-3.so.0'),
    'libasound2t64 | libasound2': library('libasound.so.2'),
    libnss3: library('libnss3.so'),
    libgbm1: library('libgbm.so.1'),
    // Electron loads this one by itself, and crashes without a word if it is absent.
    'libx11-xcb1': library('libX11-xcb.so.1'),
    'fonts-dejavu-core': () => globSync('/usr/share/fonts/**/*.{ttf,otf,ttc}').length > 0,
  },
  tests: {
    xvfb: program('Xvfb'),
    ffmpeg: program('ffmpeg'),
  },
};

export function installSystemPackages(purposes: Purpose[]): void {
  const missing = purposes.flatMap((purpose) =>
    Object.entries(PACKAGES[purpose]).flatMap(([name, isPresent]) => (isPresent() ? [] : [name])),
  );
  if (missing.length === 0) return;
  const list = missing.join(', ');
  if (!program('apt-get')()) throw new Error(`Install these packages, given by their Debian names: ${list}.`);

  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !program('sudo')()) throw new Error(`There is no sudo. As root, run: apt-get satisfy '${list}'`);
  console.log(`Installing system packages with ${isRoot ? '' : 'sudo '}apt-get: ${list}.`);
  const apt = (...args: string[]): void =>
    run(isRoot ? 'env' : 'sudo', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args);
  try {
    apt('update');
  } catch {
    console.log('Some package lists could not be updated. Going on with the rest.');
  }
  apt('satisfy', '--no-install-recommends', '--no-remove', list);
}
