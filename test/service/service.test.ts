import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { readWorkspace, workspaceSchema } from '../../app/model/workspace.ts';
import { open } from '../../app/service/opening.ts';
import { survivesCrash } from '../../app/service/start.ts';
import { mapPaths, pathsIn } from '../../app/service/workspace-paths.ts';
import { scratchFolder } from '../support/files.ts';
import { connect, openPage, openService } from './support.ts';

const scratch = scratchFolder();
const PATIENT = { timeout: 60_000, interval: 20 };
const RELEASED = join(import.meta.dirname, '../fixtures/profiles/0.1.0');
const REFUSED = { code: 'not-opened' };

const recipeOf = (path: string, ...steps) => ({ source: { path }, steps });
const levelOf = async ({ call }, recipe) => (await call('probe', { recipe, at: { x: 0, y: 0 } })).channels[0].value;
const released = (name: string, folder: string) =>
  readFileSync(join(RELEASED, name), 'utf8').replaceAll('FOLDER', folder);

function flat(path: string, level: number): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.concat([Buffer.from('P5 8 4 255\n'), Buffer.alloc(32, level)]));
  return path;
}

function workspaceOf(...paths: string[]) {
  const { document, ...rest } = readWorkspace(JSON.parse(released('state.json', '')));
  const files = paths.map((path, index) => ({ id: `${index}`, source: { path } }));
  return { ...rest, document: { ...document, tab: 'planes', files, current: '0', review: undefined } };
}

test("a client reaches only its own files, even those that another's queries have cached", async () => {
  const service = openService(scratch('two'));
  const [hers, his] = [flat(scratch('hers.pgm'), 1), flat(scratch('his.pgm'), 2)];
  const [anna, ben] = [await openPage(service, hers), await openPage(service, his)];
  const [mine, other] = [recipeOf(his), recipeOf(hers)];
  expect([await levelOf(anna, other), await levelOf(ben, mine)]).toEqual([1, 2]);

  const viewport = { width: 8, height: 4, left: 0, top: 0, scaleX: 1, scaleY: 1 };
  expect((await anna.call('render', { recipe: other, display: {}, viewport })).pixels).toHaveLength(8 * 4 * 4);
  const target = { suite: { path: hers } };
  const calls = [
    ['render', { recipe: other, display: {}, viewport }],
    ['probe', { recipe: other, at: { x: 0, y: 0 } }],
    ['describe', { recipe: other }],
    ['describe', { recipe: recipeOf(`${his}/../hers.pgm`) }],
    ['statistics', { recipe: recipeOf(his, { op: 'difference', reference: other }) }],
    ['norms', { actual: mine, reference: mine, mask: other, options: {} }],
    ['compare', { actual: mine, reference: other }],
    ['guessLayouts', { path: hers }],
    ['exportData', { recipe: other, name: 'copy' }],
    ['rememberState', { workspace: workspaceOf(his, hers) }],
    ['saveWorkspace', { workspace: workspaceOf(hers) }],
    ['saveCheck', { name: 'check', comparison: { actual: mine, reference: mine, mask: other } }],
    ['followReview', { review: 1, target, visible: true }],
    ['rememberReading', { path: hers, reading: { raw: 'gray:8x4' } }],
    ['relink', { path: hers }],
    ['openRecent', { path: flat(scratch('nobody.pgm'), 3) }],
  ];
  for (const [name, params] of calls) await expect(ben.call(name, params), name).rejects.toMatchObject(REFUSED);

  await ben.call('openRecent', { path: hers });
  expect([await levelOf(ben, other), ben.heard('opened').length, anna.heard('opened').length]).toEqual([1, 1, 0]);
  await anna.client.close();
  expect(await levelOf(ben, other)).toBe(1);
});

test('a change is announced by source, and only to the client that shows it', async () => {
  const service = openService(scratch('watch'));
  const [a, b, c] = ['a', 'b', 'c'].map((name) => flat(scratch(`${name}.pgm`), 1));
  const [anna, ben] = [await openPage(service, a, b), await openPage(service, c)];
  const changed = (page) => [...new Set(page.heard('sourceChanged').map(({ id }) => id))];
  await anna.call('rememberState', { workspace: workspaceOf(a) });
  await ben.call('rememberState', { workspace: workspaceOf(c) });
  flat(b, 2);
  flat(a, 2);
  await expect.poll(() => changed(anna), PATIENT).toEqual([a]);

  // It changed while it was closed, and an undo brings it back.
  await anna.call('rememberState', { workspace: workspaceOf(a, b) });
  await expect.poll(() => changed(anna), PATIENT).toEqual([a, b]);
  expect(changed(ben)).toEqual([]);
});

test('events wait for the next page, which gets the state of the last until that has crashed three times', async () => {
  const path = flat(scratch('kept.pgm'), 4);
  const first = await openPage(openService(scratch('crash')), path);
  const { client } = first;
  await first.call('rememberState', { workspace: workspaceOf(path) });
  first.disconnect();
  await open(client, { paths: [scratch('absent.png')] });

  expect(survivesCrash(client)).toBe(true);
  const second = connect(client);
  const { restored, crashed, opened } = await second.call('start');
  expect([pathsIn(restored), crashed, opened]).toEqual([[path], true, null]);
  expect([first.heard('notice'), second.heard('notice')]).toMatchObject([[], [{ code: 'missing-file' }]]);
  expect([survivesCrash(client), survivesCrash(client)]).toEqual([true, true]);
  expect([(await connect(client).call('start')).restored, survivesCrash(client)]).toEqual([null, false]);
});

test("an export is of the file as it is now, never of a pane's last good picture, and gives its notes", async () => {
  const path = flat(scratch('source.pgm'), 6);
  const page = await openPage(openService(scratch('export')), path);
  const exportTo = (name: string) => {
    page.answers.push(scratch(name));
    return page.call('exportData', { recipe: recipeOf(path), name });
  };
  expect((await exportTo('copy.raw')).notes).toMatchObject([{ code: 'reads-back' }]);
  expect(readFileSync(scratch('copy.raw'))).toEqual(Buffer.alloc(32, 6));
  expect(await exportTo('source.pgm')).toBeNull();

  expect(await levelOf(page, recipeOf(path))).toBe(6);
  writeFileSync(path, readFileSync(path).subarray(0, 20));
  expect(await levelOf(page, recipeOf(path))).toBe(6);
  await expect(exportTo('late.png')).rejects.toMatchObject({ code: 'damaged-file' });
  expect(existsSync(scratch('late.png'))).toBe(false);
});

test('a workspace or a picture gets its extension whatever its name, and a workspace moves with its folder', async () => {
  const path = flat(scratch('before', 'a.pgm'), 8);
  const page = await openPage(openService(scratch('saving')), path);
  page.answers.push(scratch('before', 'bug.v2'), scratch('shot.jpg'));
  await page.call('saveWorkspace', { workspace: workspaceOf(path) });
  expect(await page.call('exportPicture', { png: Uint8Array.of(1), name: 'shot' })).toBe(scratch('shot.jpg.png'));

  renameSync(scratch('before'), scratch('after'));
  await open(page.client, { paths: [scratch('after', 'bug.v2.planescope')] });
  expect(pathsIn(page.heard('workspaceOpened')[0].workspace)).toEqual([scratch('after', 'a.pgm')]);
  expect(await levelOf(page, recipeOf(scratch('after', 'a.pgm')))).toBe(8);
});

test('a moved workspace of version 1 finds its pasted picture in the profile', async () => {
  const pasted = flat(scratch('old', 'profile', 'pasted', 'dump.bin'), 3);
  writeFileSync(scratch('old', 'work.planescope'), released('state.json', '../../gone'));
  const page = await openPage(openService(scratch('old', 'profile')), scratch('old', 'work.planescope'));
  expect(page.start.restored.document.files[0].source.path).toBe(pasted);
});

test('a profile of version 0.1.0 opens whole', async () => {
  const at = (name = '') => scratch('released', name);
  const names = readdirSync(RELEASED);
  mkdirSync(at('profile'), { recursive: true });
  for (const name of names) writeFileSync(at(`profile/${name}`), released(name, at()));
  flat(at('out/a.pgm'), 9);
  flat(at('golden/a.pgm'), 5);
  writeFileSync(at('dump.bin'), Buffer.alloc(32, 7));

  const page = await openPage(openService(at('profile')));
  const { files, review } = page.start.restored.document;
  expect(readdirSync(at('profile'))).toEqual(names);
  expect(page.start.recent).toEqual([at('out'), at('golden'), at('dump.bin')]);
  const recipes = [{ source: files[0].source }, review.shown.check.actual, review.shown.check.reference];
  expect(await Promise.all(recipes.map((recipe) => levelOf(page, recipe)))).toEqual([7, 9, 5]);
  await page.call('followReview', { review: 1, target: review.target, visible: true });
  await page.call('openRecent', { path: at('dump.bin') });
  expect(page.heard('opened')[0].sources).toEqual([{ path: at('dump.bin'), raw: 'gray:8x4' }]);
});

/** The keys that lead to each field named `path` that a schema allows. */
function waysToPaths(schema, seen = []) {
  if (seen.filter((each) => each === schema).length > 1) return [];
  const { def } = schema._zod;
  const ways = (inner) => waysToPaths(inner, [...seen, schema]);
  const within = (key, inner) => (key === 'path' ? [[key]] : ways(inner).map((way) => [key, ...way]));
  if (schema instanceof z.ZodObject) return Object.entries(def.shape).flatMap(([key, inner]) => within(key, inner));
  return [def.innerType, def.element, def.valueType, def.out, def.getter?.(), ...(def.options ?? [])]
    .filter(Boolean)
    .flatMap(ways);
}

test('every place where a workspace may name a path is checked, and moves with it', () => {
  const routesOf = (ways) => [...new Set(ways.map((way) => way.join('.').replace(/(steps\.reference\.)+/, '')))].sort();
  const recipe = (name: string) => recipeOf(name, { op: 'difference', reference: recipeOf(`${name} inner`) });
  const operand = (name: string) => ({ kind: 'recipe', recipe: recipe(name) });
  const pane = (name: string) => ({
    input: operand(`${name} input`),
    steps: [{ step: { op: 'difference', against: operand(`${name} against`) } }],
    overlay: { against: operand(`${name} overlay`) },
  });
  const arranged = (name: string) => ({ planes: { panes: [pane(name)], closed: [pane(`${name} closed`)] } });
  const shown = { check: { actual: recipe('actual'), reference: recipe('reference'), mask: recipe('mask') } };
  const targets = [{ suite: { path: 's' } }, { actual: { path: 'a' }, baseline: { path: 'b' }, mask: { path: 'm' } }];
  const covered = targets.flatMap((target) => {
    const document = {
      files: [{ source: { path: 'file' } }],
      arrangements: arranged('shown'),
      setAside: arranged('aside'),
      madeMask: { recipe: recipe('made') },
    };
    const workspace = { document: { ...document, review: { target, shown } } };
    const found = (value, way = []) =>
      Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, inner]) =>
        key === 'path'
          ? [{ way: [...way, key], path: inner }]
          : found(inner, /^\d|planes/.test(key) ? way : [...way, key]),
      );
    const paths = found(workspace).map(({ path }) => path);
    expect(pathsIn(workspace).sort()).toEqual(paths.toSorted());
    expect(found(mapPaths(workspace, (path) => `/${path}`)).map(({ path }) => path)).toEqual(
      paths.map((path) => `/${path}`),
    );
    return found(workspace).map(({ way }) => way);
  });
  expect(routesOf(waysToPaths(workspaceSchema))).toEqual(routesOf(covered));
});
