import { type BrowserWindow, clipboard } from 'electron';
import { withEvaluator } from '../app/engine/evaluator.ts';
import { writeImage } from '../app/formats/writing.ts';
import type { ReviewResults } from '../app/model/checks/review.ts';
import type { RequestName } from '../app/model/messages.ts';
import type { Note } from '../app/model/notes.ts';
import { type BackendChoice, type Query, type QueryName, querySchemas } from '../app/model/queries.ts';
import type { Recipe } from '../app/model/recipe.ts';
import type { Workbench } from '../app/service/workbench.ts';
import { writeAtomically } from '../app/system/files.ts';
import type { Handlers } from './gateway.ts';
import { addRecent, rememberLayout, setRecent } from './history.ts';
import { showMenu } from './menu.ts';
import { choose, open, WORKSPACE_FILTER } from './opening.ts';
import { pathsIn } from './paths.ts';
import { relink } from './relink.ts';
import { type Saving, saveAs } from './saving.ts';
import { writeWorkspaceFile } from './workspace-files.ts';

const PNG_FILTER = { name: 'PNG', extensions: ['png'] };
const DATA_FILTERS: Saving['filters'] = [
  { name: 'NumPy array', extensions: ['npy'] },
  PNG_FILTER,
  { name: 'TIFF', extensions: ['tif', 'tiff'] },
  { name: 'OpenEXR', extensions: ['exr'] },
  { name: 'Portable float map', extensions: ['pfm'] },
  { name: 'YUV4MPEG2', extensions: ['y4m'] },
  { name: 'Raw samples', extensions: ['raw', 'yuv', 'bin'] },
];

export function queryHandlers(workbench: Workbench): Handlers<QueryName> {
  const handlers = (Object.keys(querySchemas) as QueryName[]).map((name) => [
    name,
    (query: Query<QueryName>, signal: AbortSignal) => workbench.answer(name, query, signal),
  ]);
  return Object.fromEntries(handlers);
}

/** The command line's own path from recipe to file, so that both give the same bytes. */
function writeData(backend: BackendChoice, recipe: Recipe, path: string, to: string | undefined): Promise<Note[]> {
  return withEvaluator({ backend }, async (evaluator) =>
    writeImage(evaluator.compute, await evaluator.evaluate(recipe), path, { to }),
  );
}

export function hostHandlers(
  window: BrowserWindow,
  backend: BackendChoice,
): Handlers<Exclude<RequestName, 'start' | 'rememberState' | keyof ReviewResults>> {
  return {
    choose: ({ kind }) => choose(window, kind),
    openRecent: ({ path }) => open({ paths: [path] }),
    clearRecent: () => setRecent([]),
    paste: () => window.webContents.paste(),
    copyText: ({ text }) => clipboard.writeText(text),
    rememberLayout: ({ path, raw }) => rememberLayout(path, raw),
    relink: ({ path }) => relink(window, path),
    setMenu: ({ commands }) => showMenu(commands),
    async exportData({ recipe, name, to }) {
      let notes: Note[] = [];
      const path = await saveAs(window, {
        title: 'Export data',
        name,
        filters: DATA_FILTERS,
        inputs: pathsIn(recipe),
        write: async (path) => (notes = await writeData(backend, recipe, path, to)),
      });
      return path === null ? null : { path, notes };
    },
    exportPicture: ({ png, name }) =>
      saveAs(window, {
        title: 'Export picture',
        name,
        filters: [PNG_FILTER],
        write: (path) => writeAtomically(path, png),
      }),
    saveWorkspace: ({ workspace }) =>
      saveAs(window, {
        title: 'Save workspace',
        name: 'workspace',
        filters: [WORKSPACE_FILTER],
        inputs: pathsIn(workspace),
        async write(path) {
          await writeWorkspaceFile(path, workspace);
          addRecent([path]);
        },
      }),
  };
}
