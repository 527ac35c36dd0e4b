import { mapSources } from '../../app/model/recipe.ts';
import { everyPaneOf } from '../../app/model/workspace.ts';
import { request } from '../host/bridge.ts';
import { edit } from '../state/document.ts';
import { operandsOf } from '../state/recipes.ts';

/** Asks where a file has gone, and follows it and its neighbours there. */
export async function relink(path: string): Promise<void> {
  const moved = await request('relink', { path });
  edit((document) => {
    for (const { source } of document.files) source.path = moved[source.path] ?? source.path;
    const operands = everyPaneOf(document).flatMap((pane) => [
      ...operandsOf(pane),
      ...(pane.overlay ? [pane.overlay.against] : []),
    ]);
    for (const operand of operands) {
      if (operand.kind !== 'recipe') continue;
      const recipe = mapSources(operand.recipe, (source) => ({ ...source, path: moved[source.path] ?? source.path }));
      Object.assign(operand, { recipe });
    }
  });
}
