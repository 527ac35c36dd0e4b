import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { call, recipeOf } from './support/host.ts';
import { type Launched, launch } from './support/launch.ts';
import { paint } from './support/scene.ts';

const at = scratchFolder();
const visits: string[] = [];
const server = createServer((request, response) => {
  visits.push(request.url);
  response.end();
});
let opened: Launched;
let address: string;

beforeAll(async () => {
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  address = `http://127.0.0.1:${server.address().port}/`;
  await paint(at('unopened.png'), [8, 4], () => 9);
  opened = await launch({ args: [await paint(at('opened.png'), [8, 4], () => 7)] });
});

afterAll(async () => {
  server.close();
  await opened.close();
});

test('the page is sandboxed and isolated, and has no Node.js', async () => {
  const preferences = await opened.app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(await opened.page.evaluate('[typeof require, typeof process, Object.keys(planescope)]')).toEqual([
    'undefined',
    'undefined',
    ['connect', 'open'],
  ]);
});

test('the page reaches the files that the user opened and no others', async () => {
  const { page } = opened;
  const [mine, other] = [recipeOf(at('opened.png')), recipeOf(at('unopened.png'))];
  expect(await call(page, 'describe', { recipe: mine })).toMatchObject({ width: 8, height: 4 });
  for (const [name, params] of [
    ['describe', { recipe: other }],
    ['describe', { recipe: { ...mine, steps: [{ op: 'difference', reference: other }] } }],
    ['describe', { recipe: recipeOf(`${at('opened.png')}/../unopened.png`) }],
    ['norms', { actual: mine, reference: mine, mask: other, options: {} }],
    ['exportData', { recipe: other, name: 'copy' }],
    ['openRecent', { path: at('unopened.png') }],
  ]) {
    await expect(call(page, name, params)).rejects.toThrow('unopened.png has not been opened');
  }
});

test('a malformed call is refused, and the next one is answered', async () => {
  await expect(call(opened.page, 'probe', { recipe: recipeOf(at('opened.png')), at: 'middle' })).rejects.toThrow('at:');
  expect(await call(opened.page, 'backend')).toHaveProperty('backend');
});

test('the page runs no inline script', async () => {
  const ran = await opened.page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return window.ran;
  });
  expect(ran).toBeUndefined();
});

test('an export asks before it replaces its own input', async () => {
  const { app, page, answerDialog } = opened;
  const before = readFileSync(at('opened.png'));
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async (_window, { message, cancelId }) => {
      globalThis.question = message;
      return { response: cancelId };
    };
  });
  await answerDialog(at('opened.png'));
  const recipe = { source: { path: at('opened.png') }, steps: [{ op: 'resize', factor: [2, 2] }] };
  expect(await call(page, 'exportData', { recipe, name: 'larger' })).toBeNull();
  expect(await app.evaluate(() => globalThis.question)).toBe('Replace opened.png?');
  expect(readFileSync(at('opened.png'))).toEqual(before);
});

test.each([
  ['empty', '', 'is not a usable workspace'],
  ['later', '{ "version": 99 }', 'version 99'],
])('a workspace file that is %s gets a sentence', async (name, text, sentence) => {
  writeFileSync(at(`${name}.planescope`), text);
  await opened.answerDialog(at(`${name}.planescope`));
  await call(opened.page, 'choose', { kind: 'workspace' });
  await expect.poll(() => opened.page.locator('.toast').last().textContent()).toMatch(`${name}.planescope`);
  expect(await opened.page.locator('.toast').last().textContent()).toMatch(sentence);
});

test('nothing is fetched, and the page cannot leave or open a window', async () => {
  const { app, page } = opened;
  const attempt = (url: string) => fetch(url).then(({ status }) => status, String);
  expect(await page.evaluate(attempt, address)).toMatch('Failed to fetch');
  expect(await page.evaluate(attempt, `file://${at('unopened.png')}`)).toMatch('Failed to fetch');
  expect(await app.evaluate(({ net }, url) => net.fetch(url).catch(String), address)).toMatch('BLOCKED_BY_CLIENT');
  expect(await page.evaluate((url) => window.open(url), address)).toBeNull();

  const [prevented] = await Promise.all([
    app.evaluate(
      ({ webContents }) =>
        new Promise((resolve) =>
          webContents.getAllWebContents()[0].once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
        ),
    ),
    app.evaluate(({ webContents }, url) => {
      void webContents.getAllWebContents()[0].executeJavaScript(`location.href = '${url}'`);
    }, address),
  ]);
  expect(prevented).toBe(true);
  expect(visits).toEqual([]);
});
