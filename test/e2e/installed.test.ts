// The app as users get it: packaged by electron-builder, and installed from an npm tarball.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { type Display, startDisplay } from './support/display.ts';
import { attach, middleColour, remembered } from './support/host.ts';
import { paint } from './support/scene.ts';
import { drive } from './support/window.ts';

const at = scratchFolder();
const TEAL = [0, 140, 150];
const NOBODY = 65534;
let display: Display;

beforeAll(async () => {
  display = await startDisplay(1600, 1000);
  chmodSync(at(), 0o777);
  await paint(at('teal.png'), [64, 48], () => TEAL);
  await paint(at('grey.png'), [64, 48], () => [90, 90, 90]);
  cpSync(at('teal.png'), at('actual', 'shot.png'));
  cpSync(at('grey.png'), at('baseline', 'shot.png'));
});
afterAll(() => display.close());

function checkCommandLine(command: string, report: string, options: object) {
  const run = (...args: string[]) => spawnSync(command, args, { cwd: at(), encoding: 'utf8', ...options });
  expect(JSON.parse(run('info', 'teal.png', '--json').stdout)).toMatchObject({ width: 64, height: 48 });
  expect(run('compare', 'teal.png', 'teal.png').status).toBe(0);
  expect(run('compare', 'teal.png', 'grey.png').status).toBe(1);
  expect(run('info', 'absent.png').status).toBe(2);
  const checked = run('check', 'actual', 'baseline', '--json', '--report', report);
  expect(JSON.parse(checked.stdout).failed).toHaveLength(1);
}

describe('the packaged app', () => {
  const app = (name: string) => at('release', 'linux-unpacked', name);
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const env = { PATH: process.env.PATH, HOME: at(), XDG_CONFIG_HOME: at('packaged-config') };
  const hasUserNamespaces = spawnSync('unshare', ['--user', 'true'], user).status === 0;

  beforeAll(() => {
    const args = ['--import', 'tsx', 'scripts/package/main.ts', 'dir', `-c.directories.output=${at('release')}`];
    execFileSync(process.execPath, args);
  });

  test('has a command line that needs neither Node.js nor a display', () => {
    checkCommandLine(app('planescope'), 'packaged-report', { ...user, env });
  });

  test('carries its codec libraries and licence notices', () => {
    const libraries = execFileSync('ldd', [app('resources/app.asar.unpacked/build/Release/planescope.node')]);
    const codecs = String(libraries).match(/lib(deflate|jpeg|tiff|webp|OpenEXR).*/g);
    expect(codecs.length).toBeGreaterThan(1);
    for (const line of codecs) expect(line).toContain('app.asar.unpacked');
    expect(readdirSync(app('licences'))).toEqual(['addon.txt', 'main.md', 'planescope.txt', 'window.md']);
  });

  test('is fused, so the environment cannot turn it into Node.js', () => {
    writeFileSync(at('preloaded.cjs'), 'console.log("preloaded")');
    const variables = { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: `--require=${at('preloaded.cjs')}` };
    const { stdout } = spawnSync(app('planescope'), ['--help'], { env: { ...env, ...variables }, encoding: 'utf8' });
    expect(stdout).toMatch(/^Usage: planescope/);
  });

  // Without user namespaces the sandbox needs the deb's installer.
  test.skipIf(!hasUserNamespaces)(
    'shows every workspace to an ordinary user, with the sandbox on',
    async ({ onTestFinished }) => {
      const options = { ...user, cwd: at(), env: { ...env, DISPLAY: display.name } };
      const { page, close } = await attach(app('planescope-window'), [], options);
      onTestFinished(close);
      const ui = drive(page);
      await ui.idle();
      expect(await page.locator('.pane .summary').first().textContent()).toMatch('1280×720');
      for (const tab of ['Resize', 'Distance', 'Compare', 'Planes']) {
        await ui.click('tab', tab);
        await ui.idle();
        expect(await page.locator('.pane [role=alert]').allTextContents()).toEqual([]);
      }

      expect(spawnSync(app('planescope'), ['teal.png'], options).status).toBe(0);
      await expect.poll(() => page.evaluate(middleColour)).toEqual(TEAL);
    },
  );
});

describe('the npm tarball', () => {
  const project = (...parts: string[]) => at('project', ...parts);
  const command = project('node_modules/.bin/planescope');

  const npm = (cwd: string, ...args: string[]) =>
    execFileSync('npm', [...args, '--offline', '--ignore-scripts', '--loglevel=error'], { cwd, encoding: 'utf8' });
  let tarball: string;

  /** Its dependency comes from this checkout, so that the test needs no network. */
  function install(folder: string, ...others: string[]) {
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    npm(folder, 'install', tarball, resolve('node_modules/zod'), ...others);
  }

  beforeAll(() => {
    tarball = at(npm(at(), 'pack', resolve()).trim().split('\n').at(-1));
    install(project());
  });

  test('installs beside Electron 41', () => {
    mkdirSync(at('electron'));
    writeFileSync(at('electron', 'package.json'), '{ "name": "electron", "version": "41.1.0" }');
    install(at('beside'), at('electron'));
    expect(npm(at('beside'), 'ls', 'electron')).toContain('electron@41.1.0');
  });

  test('brings no Electron, and says so when asked for the window', () => {
    expect(readdirSync(project('node_modules'))).not.toContain('electron');
    const env = { PATH: process.env.PATH, DISPLAY: display.name, XDG_CACHE_HOME: at('empty-cache') };
    const { status, stderr } = spawnSync(command, ['open'], { env, encoding: 'utf8' });
    expect(stderr).toContain('npm install -D electron');
    expect(status).toBe(2);
  });

  test('gives the command line', () => checkCommandLine(command, 'npm-report', {}));

  test('gives the library, with types', () => {
    writeFileSync(
      project('use.ts'),
      `import { open, resize } from 'planescope';
      const half = await resize(await open('../teal.png'), { factor: [0.5, 0.5], filter: 'linear' });
      const width: number = half.width;
      console.log(width);
      // @ts-expect-error: there is no such filter.
      export const wrong = () => resize(half, { filter: 'blurry' });`,
    );
    const options = { cwd: project(), encoding: 'utf8' };
    const types = ['--types', 'node', '--typeRoots', resolve('node_modules/@types')];
    const compiled = spawnSync(
      resolve('node_modules/.bin/tsc'),
      ['--strict', '--module', 'nodenext', ...types, 'use.ts'],
      options,
    );
    expect(compiled.stdout).toBe('');
    expect(execFileSync(process.execPath, ['use.js'], options)).toBe('32\n');
  });

  test('gives the window once Electron is added, and it ends with the command', async ({ onTestFinished }) => {
    npm(project(), 'install', resolve('node_modules/electron'));
    const env = { ...process.env, DISPLAY: display.name, XDG_CONFIG_HOME: at('npm-config') };
    const child = spawn(command, ['open', 'teal.png', '--workspace', 'resize'], { cwd: at(), env, stdio: 'ignore' });
    onTestFinished(() => void child.kill());
    await remembered(at('npm-config', 'Planescope')).toMatch(/"files":.*teal\.png.*"tab":"resize"/);
    child.kill();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});
