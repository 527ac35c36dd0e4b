// The current file, and edits that the host must hear of too.
import type { ImageInfo } from '../../app/model/image.ts';
import { mapSources, type Recipe } from '../../app/model/recipe.ts';
import type { OpenFile } from '../../app/model/workspace.ts';
import { request } from '../host/bridge.ts';
import { edit } from '../state/document.ts';
import { changeSource } from '../state/files.ts';
import { useStage } from './tasks.ts';

export const asStored = ({ source }: Pick<OpenFile, 'source'>): Recipe => ({ source, steps: [] });
export const useStoredImage = (file: OpenFile | undefined): ImageInfo | undefined =>
  useStage(file && asStored(file))?.image;

/** Another layout has other frames, so it starts at the first. */
export function setLayout({ id, source }: OpenFile, raw: string): void {
  changeSource(id, { raw, frame: undefined });
  void request('rememberLayout', { path: source.path, raw });
}

/** Asks where a file has gone, and follows it and its neighbours there. */
export async function relink(path: string): Promise<void> {
  const moved = await request('relink', { path });
  edit((document) => {
    for (const { source } of document.files) source.path = moved[source.path] ?? source.path;
    const panes = Object.values(document.arrangements).flatMap((arrangement) => arrangement.panes);
    const operands = panes.flatMap(({ input, overlay, steps }) => [
      input,
      ...(overlay ? [overlay.against] : []),
      ...steps.flatMap(({ step }) => (step.op === 'difference' ? [step.against] : [])),
    ]);
    for (const operand of operands) {
      if (operand.kind !== 'recipe') continue;
      const recipe = mapSources(operand.recipe, (source) => ({ ...source, path: moved[source.path] ?? source.path }));
      Object.assign(operand, { recipe });
    }
  });
}
