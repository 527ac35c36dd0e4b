import { EventEmitter } from 'node:events';
import { mkdirSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { LastGoodVersions } from '../../app/engine/last-good.ts';
import { save } from '../../app/index.ts';
import { errorOf } from '../../app/model/errors.ts';
import { querySchemas } from '../../app/model/queries.ts';
import { serve } from '../../app/service/connection.ts';
import { admit } from '../../app/service/opening.ts';
import { Service } from '../../app/service/service.ts';
import { Workbench } from '../../app/service/workbench.ts';
import { Sources } from '../../app/sources/index.ts';

/** A workbench that takes queries as a window sends them, and may read any file. */
export function openWorkbench(options) {
  const workbench = new Workbench(options);
  const asking = { sources: new Sources(), lastGood: new LastGoodVersions() };
  const ask = (name, query, signal?) => workbench.answer(name, querySchemas[name].parse(query), { ...asking, signal });
  return { workbench, ask, run: (work) => workbench.run(work, asking) };
}

/** A service with its profile in this folder, closed when the test ends. */
export function openService(profileFolder: string) {
  mkdirSync(profileFolder, { recursive: true });
  const service = new Service({ profileFolder, backend: 'cpu' });
  onTestFinished(() => service.close());
  return service;
}

/** A page's end of a new connection. Messages are copied, as any transport copies them. */
export function connect(client) {
  const [events, waiting, wire] = [[], new Map(), new EventEmitter()];
  let lastId = 0;
  serve(client, {
    post(sent) {
      const message = structuredClone(sent);
      if (message.event) events.push(message);
      else waiting.get(message.id)(message);
    },
    onMessage: (listener) => wire.on('message', listener),
    onClose: (listener) => wire.on('close', listener),
  });
  return {
    call: (name, params = {}) =>
      new Promise((resolve, reject) => {
        waiting.set(++lastId, ({ result, problem }) => (problem ? reject(errorOf(problem)) : resolve(result)));
        wire.emit('message', structuredClone({ id: lastId, name, params }));
      }),
    heard: (name) => events.filter(({ event }) => event === name).map(({ payload }) => payload),
    disconnect: () => wire.emit('close'),
  };
}

/** A started page whose user has opened these paths. Dialogs take their answers from `answers`, and refuse to replace. */
export async function openPage(service, ...paths: string[]) {
  const answers = [];
  const client = service.addClient({
    chooseToOpen: async () => answers.splice(0, 1),
    chooseToSave: async () => answers.shift(),
    confirm: async () => false,
    showMenu() {},
  });
  client.launch = admit(client, { paths });
  const page = connect(client);
  return { ...page, client, answers, start: await page.call('start') };
}

/** Saves an image, and gives the maker of recipes that start from it. */
export async function recipesOf(image, path: string) {
  await save(image, path);
  return (...steps) => ({ source: { path }, steps });
}
