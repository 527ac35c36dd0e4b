import { once } from 'node:events';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';
import { call, middleColour, recipeOf, remembered } from './support/host.ts';
import { launch } from './support/launch.ts';
import { openWindow, paint } from './support/scene.ts';

const at = scratchFolder();
const [RED, GREEN, BLUE] = [
  [200, 10, 10],
  [10, 200, 10],
  [10, 10, 200],
];
const flat = (name: string, colour: number[]) => paint(at(name), [64, 48], () => colour);
const shown = (page) => expect.poll(() => page.evaluate(middleColour));

test('without a display, opening says so and points to the command line', () => {
  const { status, stderr } = planescope([], { env: { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '' } });
  expect(status).toBe(2);
  expect(stderr).toMatch(/no display.*planescope --help/);
});

test.each([
  [['no-such.png'], 'no-such.png cannot be read'],
  [['open', '--workspace', 'kitchen'], '--workspace'],
  [['open', '--frame', '-1'], '--frame'],
])('planescope %j opens nothing and names the cause', (args, cause) => {
  expect(planescope(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test('a second launch opens its file in the running window', async () => {
  const userData = at('config', 'Planescope');
  const { app, page, env } = await openWindow([await flat('first.png', RED)], { userData });
  await shown(page).toEqual(RED);
  await flat('-second é.png', GREEN);
  const second = planescope(['--', '-second é.png'], { cwd: at(), env: { ...env, XDG_CONFIG_HOME: at('config') } });
  expect(second.status).toBe(0);
  await shown(page).toEqual(GREEN);
  expect(app.windows()).toHaveLength(1);
});

test('a file is followed through rewriting, half a write, deletion and replacement', async () => {
  const path = await flat('watched.png', RED);
  const { page } = await openWindow([path]);
  const [green, blue] = [readFileSync(await flat('green.png', GREEN)), await flat('blue.png', BLUE)];
  const red = async () => (await call(page, 'probe', { recipe: recipeOf(path), at: { x: 0, y: 0 } })).channels[0].value;

  writeFileSync(path, green.subarray(0, green.length / 2));
  expect(await red()).toBe(RED[0]);
  await shown(page).toEqual(RED);
  writeFileSync(path, green);
  await shown(page).toEqual(GREEN);
  rmSync(path);
  expect(await red()).toBe(GREEN[0]);
  renameSync(blue, path);
  await shown(page).toEqual(BLUE);
});

test('a crashed page returns with its state', async () => {
  const { app, page, userData, drop } = await openWindow([await flat('before.png', RED)]);
  await drop(await flat('dropped.png', BLUE));
  await shown(page).toEqual(BLUE);
  await remembered(userData).toContain('dropped.png');

  // Playwright gives up on a page that has crashed, so the new one is read through the main process.
  const colour = await app.evaluate(async ({ webContents }, script) => {
    const [contents] = webContents.getAllWebContents();
    const loaded = new Promise((resolve) => contents.once('did-finish-load', resolve));
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    await loaded;
    for (;;) {
      const drawn = await contents.executeJavaScript(script);
      if (drawn) return drawn;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }, `document.querySelector('[aria-busy=true]') ? undefined : (${middleColour})()`);
  expect(colour).toEqual(BLUE);
});

test('the last state returns after the whole app is killed', async () => {
  const userData = at('killed');
  const first = await launch({ args: [await flat('kept.png', GREEN)], userData });
  await remembered(userData).toContain('kept.png');
  const child = first.app.process();
  child.kill('SIGKILL');
  await once(child, 'exit');
  await first.close();
  await shown((await openWindow([], { userData })).page).toEqual(GREEN);
});

test('a damaged profile is set aside and the app starts', async () => {
  const userData = at('damaged');
  await (await launch({ userData })).close();
  writeFileSync(join(userData, 'state.json'), '{ "version": 1, "docu');
  const { ui } = await openWindow([], { userData });
  expect(await ui.titles()).toContain('Source');
  expect(readFileSync(join(userData, 'state.json.unreadable'), 'utf8')).toBe('{ "version": 1, "docu');
});

test('the native menu shows the keys of the commands, and runs them', async () => {
  const { app, page } = await openWindow([await flat('menu.png', RED)]);
  const items = () =>
    app.evaluate(({ Menu }) =>
      Menu.getApplicationMenu().items.flatMap((menu) =>
        menu.submenu.items.map(({ id, accelerator }) => [id, accelerator]),
      ),
    );
  await expect.poll(items).toContainEqual(['palette', 'CmdOrCtrl+K']);
  await app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('palette').click());
  await page.getByPlaceholder('Search commands').waitFor();
});
