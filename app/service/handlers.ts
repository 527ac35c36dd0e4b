// What each call does.
import { type Query, type QueryName, querySchemas } from '../model/queries.ts';
import type { Handlers, Urgency } from './calls.ts';
import type { Client } from './client.ts';
import { choose, openRecent } from './opening.ts';
import { relink } from './relink.ts';
import { REVIEW_HANDLERS } from './review/requests.ts';
import { exportData, exportPicture, saveWorkspace } from './saving.ts';
import { rememberState, start } from './start.ts';

const QUERY_HANDLERS = Object.fromEntries(
  (Object.keys(querySchemas) as QueryName[]).map((name) => [
    name,
    (client: Client, query: Query<QueryName>, urgency: Urgency) => {
      const { shared, sources, lastGood } = client;
      const asking = { sources, lastGood, ...urgency };
      return shared.workbench.answer(name, query, asking, (event) => client.emit('compareProgress', event));
    },
  ]),
) as Handlers<QueryName>;

export const HANDLERS: Handlers = {
  ...QUERY_HANDLERS,
  ...REVIEW_HANDLERS,
  start,
  rememberState,
  choose,
  openRecent,
  relink,
  exportData,
  exportPicture,
  saveWorkspace,
  clearRecent: ({ shared }) => shared.profile.setRecent([]),
  paste: ({ host }) => host.paste(),
  copyText: ({ host }, { text }) => host.copyText(text),
  rememberReading({ access, shared }, { path, reading }) {
    access.check([path]);
    shared.profile.rememberReading(path, reading);
  },
  setMenu(client, { commands }) {
    client.commands = commands;
    client.showMenu();
  },
};
