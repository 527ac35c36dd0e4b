// System packages, on made-up distributions: the path holds nothing but stand-ins.
import { existsSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { installSystemPackages } from '../../scripts/setup/system.ts';
import { isOlder, versionIn } from '../../scripts/setup/versions.ts';
import { scratchFolder } from '../support/files.ts';
import { writePrograms } from './support.ts';

const at = scratchFolder();
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

interface System {
  /** What pkg-config says of these libraries, with '' for an absent one. All others are new enough. */
  libraries: Record<string, string>;
  /** A package's installed and candidate versions. */
  apt?: Record<string, [string, string]>;
  /** apt knows no package until its lists are updated. */
  lacksLists?: boolean;
}

function install({ libraries, apt, lacksLists }: System) {
  const bin = mkdtempSync(at('bin-'));
  const log = join(bin, 'log');
  const versions = Object.entries(libraries).map(([name, found]) => `${name}) ${found ? `echo ${found}` : 'exit 1'};;`);
  const policies = Object.entries(apt ?? {}).map(
    ([name, [installed, candidate]]) => `${name}) echo "  Installed: ${installed}\n  Candidate: ${candidate}";;`,
  );
  writePrograms(bin, {
    cmake: 'echo cmake version 3.22.1',
    'g++': 'echo "g++ (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0"',
    ninja: '',
    ffmpeg: '',
    'pkg-config': `case "$2" in ${versions.join(' ')} *) echo 99.0;; esac`,
    sudo: `echo "$*" >> ${log}`,
    ...(apt && {
      'apt-get': 'exit 1',
      'apt-cache': `${lacksLists ? `[ -e ${log} ] || exit 0` : ''}\ncase "$2" in ${policies.join(' ')} esac`,
    }),
  });
  symlinkSync('/bin/sh', join(bin, 'sh'));
  symlinkSync('/usr/bin/env', join(bin, 'env'));
  vi.stubEnv('PATH', bin);
  vi.spyOn(process, 'getuid').mockReturnValue(1000);
  vi.spyOn(console, 'log').mockImplementation(() => {});

  let message: string;
  try {
    installSystemPackages(['build']);
  } catch (error) {
    message = error.message;
  }
  return { message, sudo: existsSync(log) ? readFileSync(log, 'utf8') : '' };
}

const UBUNTU_22: System = {
  libraries: { 'libtiff-4': '4.3.0', libhwy: '', libwebp: '' },
  apt: {
    'libtiff-dev': ['4.3.0-6ubuntu0.10', '4.3.0-6ubuntu0.10'],
    'libhwy-dev': ['(none)', '0.16.0-2'],
    'libwebp-dev': ['(none)', '1.2.2-2'],
  },
};

test('names all that is too old, installed or not, before it asks for sudo', () => {
  const { message, sudo } = install(UBUNTU_22);
  expect(message).toContain('libtiff-dev is 4.3.0 on this system, but 4.5 or later is needed.');
  expect(message).toContain('libhwy-dev is 0.16.0 on this system, but 1.0.2 or later is needed.');
  expect(message).not.toContain('webp');
  expect(sudo).toBe('');
});

test('installs nothing where that shows only once the lists are fetched', () => {
  const { message, sudo } = install({ ...UBUNTU_22, libraries: { libhwy: '' }, lacksLists: true });
  expect(message).toContain('libhwy-dev is 0.16.0');
  expect(sudo).toMatch(/update\n$/);
});

test('names an old library on a system without apt', () => {
  expect(install({ libraries: { OpenEXR: '2.5.7' } }).message).toContain('libopenexr-dev is 2.5.7');
});

test("names an old copy that hides apt's", () => {
  const { message, sudo } = install({
    libraries: { 'libtiff-4': '4.3.0' },
    apt: { 'libtiff-dev': ['4.5.0-6', '4.5.0-6'] },
  });
  expect(message).toContain("a copy of 4.3.0 hides apt's");
  expect(sudo).toBe('');
});

test('installs what is absent, and upgrades what apt has newer', () => {
  const { message, sudo } = install({
    libraries: { 'libtiff-4': '4.3.0', libwebp: '' },
    apt: { 'libtiff-dev': ['4.3.0-6', '4.5.1+git230720-4ubuntu2'] },
  });
  expect(message).toBeUndefined();
  expect(sudo).toMatch(/satisfy .* libtiff-dev \(>= 4\.5\), libwebp-dev\n$/);
});

test('asks for nothing where all is new enough', () => {
  expect(install({ libraries: { libdeflate: '1.10', 'libtiff-4': '4.5.0' }, apt: {} })).toEqual({ sudo: '' });
});

test.each([
  ['4:11.2.0-1ubuntu1', '11.1', false],
  ['1.10-2', '1.9', false],
  ['1.0.2', '1.0.2', false],
  ['1.0.1-3', '1.0.2', true],
  ['9.4.0', '11.1', true],
])('compares %s with %s by its numbers', (text, least, expected) => {
  expect(isOlder(versionIn(text), least)).toBe(expected);
});
