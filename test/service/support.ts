import { save } from '../../app/index.ts';
import { querySchemas } from '../../app/model/queries.ts';
import { Workbench } from '../../app/service/workbench.ts';

/** A workbench that takes queries as a window sends them. */
export function openWorkbench(options) {
  const workbench = new Workbench(options);
  const ask = (name, query, signal?) => workbench.answer(name, querySchemas[name].parse(query), signal);
  return { workbench, ask };
}

/** Saves an image, and gives the maker of recipes that start from it. */
export async function recipesOf(image, path: string) {
  await save(image, path);
  return (...steps) => ({ source: { path }, steps });
}
