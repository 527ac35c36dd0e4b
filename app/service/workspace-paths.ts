// Every place where a workspace names something on disk.
import { mapPlaces, placesOf } from '../model/checks/review.ts';
import { mapSources } from '../model/recipe.ts';
import { filesOfSource, type Source } from '../model/source.ts';
import { everyPaneOf, type Operand, type Pane, type Workspace } from '../model/workspace.ts';

const operandsOf = ({ input, overlay, steps }: Pane): Operand[] => [
  input,
  ...(overlay ? [overlay.against] : []),
  ...steps.flatMap(({ step }) => ('against' in step ? step.against : [])),
];

function mapWorkspaceSources(workspace: Workspace, change: (source: Source) => Source): Workspace {
  // Unlike a structured clone, this copy shares no part between two places, which would be changed twice.
  const copy: Workspace = JSON.parse(JSON.stringify(workspace));
  const { files, review, madeMask } = copy.document;
  for (const file of files) file.source = change(file.source);
  for (const operand of everyPaneOf(copy.document).flatMap(operandsOf)) {
    if (operand.kind === 'recipe') operand.recipe = mapSources(operand.recipe, change);
  }
  if (madeMask) madeMask.recipe = mapSources(madeMask.recipe, change);
  const check = review?.shown?.check;
  for (const side of ['actual', 'reference', 'mask'] as const) {
    if (check?.[side]) check[side] = mapSources(check[side], change);
  }
  return copy;
}

export function sourcesIn(workspace: Workspace | null | undefined): Source[] {
  const sources: Source[] = [];
  const gather = (source: Source): Source => {
    sources.push(source);
    return source;
  };
  if (workspace) mapWorkspaceSources(workspace, gather);
  return sources;
}

/** Its sources' files, and the suite or folders under review. */
export function pathsIn(workspace: Workspace | null | undefined): string[] {
  const target = workspace?.document.review?.target;
  return [...new Set([...sourcesIn(workspace).flatMap(filesOfSource), ...(target ? placesOf(target) : [])])];
}

export function mapPaths(workspace: Workspace, change: (path: string) => string): Workspace {
  const moved = mapWorkspaceSources(workspace, (source) => ({ ...source, path: change(source.path) }));
  const { review } = moved.document;
  if (review) review.target = mapPlaces(review.target, change);
  return moved;
}
