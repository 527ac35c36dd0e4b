import { globSync } from 'tinyglobby';
import { hasProgram, outputOf, run } from '../shell.ts';
import { isOlder, versionIn } from './versions.ts';

export type Purpose = 'build' | 'window' | 'tests';

interface Need {
  /** On any Linux: nothing where it is absent, or else a text, which holds its version if that matters. */
  find(): string | undefined;
  least?: string;
}
/** With Debian's name for its package, or `new | old` where that was renamed. */
type Package = Need & { name: string };

const program = (name: string, least?: string): Need => ({
  least,
  find: () => (least ? outputOf(name, '--version') : hasProgram(name) ? name : undefined),
});
const headers = (name: string, least?: string): Need => ({
  least,
  find: () => outputOf('pkg-config', '--modversion', name),
});
/** Of a library that pkg-config does not know everywhere. */
const header = (name: string): Need => ({ find: () => globSync(`/usr/{,local/}include/${name}`)[0] });
const library = (name: string): Need => ({
  find: () => (outputOf('/sbin/ldconfig', '-p')?.includes(name) ? name : undefined),
});

const PACKAGES: Record<Purpose, Record<string, Need>> = {
  build: {
    cmake: program('cmake', '3.22'),
    'g++': program('g++', '11.1'), // std::bit_cast
    'ninja-build': program('ninja'),
    'pkg-config': program('pkg-config'),
    'libhwy-dev': headers('libhwy', '1.0.2'), // FindKnownFirstTrue
    'libdeflate-dev': headers('libdeflate', '1.9'), // The first that pkg-config knows
    'libjpeg-dev': headers('libjpeg'),
    'libtiff-dev': headers('libtiff-4', '4.5'), // TIFFClientOpenExt
    'liblcms2-dev': headers('lcms2'),
    'libwebp-dev': headers('libwebp'),
    'libzstd-dev': headers('libzstd'),
    'libjxl-dev': headers('libjxl', '0.7'), // JxlDecoderSetExtraChannelBuffer
    'libgif-dev': header('gif_lib.h'),
    'libqoi-dev': header('qoi.h'),
    'libopenexr-dev': headers('OpenEXR', '3.1'), // Its core library, which lists a file's chunks
    // Not built with, but run to decode video, AVIF and HEIF.
    ffmpeg: program('ffmpeg'),
  },
  window: {
    'libgtk-3-0t64 | libgtk-3-0': library('libgtk-3.so.0'),
    'libasound2t64 | libasound2': library('libasound.so.2'),
    libnss3: library('libnss3.so'),
    libgbm1: library('libgbm.so.1'),
    // Electron loads this one by itself, and crashes without a word if it is absent.
    'libx11-xcb1': library('libX11-xcb.so.1'),
    'fonts-dejavu-core': { find: () => globSync('/usr/share/fonts/**/*.{ttf,otf,ttc}')[0] },
  },
  tests: {
    xvfb: program('Xvfb'),
    xdotool: program('xdotool'),
    'x11-xkb-utils': program('setxkbmap'),
  },
};

/** The version in `text`, if it is too old. */
function outdated({ least }: Need, text: string | undefined): string | undefined {
  const version = versionIn(text);
  return least && version && isOlder(version, least) ? version : undefined;
}

function isMet(need: Need): boolean {
  const found = need.find();
  return found !== undefined && !outdated(need, found);
}

/** The version that apt has installed, or would install. Asking needs no root. */
const aptVersion = ({ name }: Package, which: 'Installed' | 'Candidate'): string | undefined =>
  outputOf('env', 'LC_ALL=C', 'apt-cache', 'policy', name)?.match(new RegExp(`${which}: (\\d.*)`))?.[1];

/** Why apt cannot give a package that is new enough, if it cannot. */
function obstacleTo(one: Package): string | undefined {
  const { name, least } = one;
  if (!least) return undefined;
  const found = one.find();
  const best = outdated(one, aptVersion(one, 'Candidate') ?? found);
  if (best) return `${name} is ${best} on this system, but ${least} or later is needed.`;
  const installed = aptVersion(one, 'Installed');
  const hiding = installed && !outdated(one, installed) && outdated(one, found);
  if (!hiding) return undefined;
  return `${name} must be ${least} or later, but a copy of ${hiding} hides apt's. Look in PATH and PKG_CONFIG_PATH.`;
}

function refuseOutdated(packages: Package[]): void {
  const obstacles = packages.flatMap((one) => obstacleTo(one) ?? []);
  if (obstacles.length === 0) return;
  const advice =
    'Those of Debian 12 and Ubuntu 24.04 are new enough. PKG_CONFIG_PATH can name libraries from elsewhere.';
  throw new Error(['Some packages are too old.', ...obstacles.map((line) => `  ${line}`), advice].join('\n'));
}

function installWithApt(missing: Package[]): void {
  // In Debian's syntax. The version makes apt upgrade a package that is already there.
  const list = missing.map(({ name, least }) => (least ? `${name} (>= ${least})` : name)).join(', ');
  if (!hasProgram('apt-get')) throw new Error(`Install these packages, given by their Debian names: ${list}.`);

  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !hasProgram('sudo')) throw new Error(`There is no sudo. As root, run: apt-get satisfy '${list}'`);
  console.log(`Installing system packages with ${isRoot ? '' : 'sudo '}apt-get: ${list}.`);
  const apt = (...args: string[]): void =>
    run(isRoot ? 'env' : 'sudo', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args);
  try {
    apt('update');
  } catch {
    console.log('Some package lists could not be updated. Going on with the rest.');
  }
  // A new container has had no lists until now.
  refuseOutdated(missing);
  apt('satisfy', '--no-install-recommends', '--no-remove', list);
}

export function installSystemPackages(purposes: Purpose[]): void {
  const missing = purposes
    .flatMap((purpose) => Object.entries(PACKAGES[purpose]).map(([name, need]) => ({ name, ...need })))
    .filter((one) => !isMet(one));
  if (missing.length === 0) return;
  refuseOutdated(missing);
  installWithApt(missing);
}
