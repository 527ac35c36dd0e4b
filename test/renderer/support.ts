import { beforeEach } from 'vitest';
import { meaningOf } from '../../app/model/meaning.ts';
import { sourceKey } from '../../app/model/source.ts';
import { planeOf } from '../../app/model/steps/results.ts';
import { history, paneOf, useDocument } from '../../renderer/state/document.ts';
import { recipeOf } from '../../renderer/state/recipes.ts';
import { useSession } from '../../renderer/state/session.ts';

export const now = useDocument.getState;
export const pane = (id: string) => paneOf(now(), id);
export const recipe = (id: string) => recipeOf(now(), pane(id));
export const stepOf = (id: string, index = 0) => pane(id).steps[index].step;
export const undo = () => history.getState().undo();
export const redo = () => history.getState().redo();

export function startEachTestAfresh() {
  beforeEach(() => {
    useDocument.setState(useDocument.getInitialState(), true);
    useSession.setState(useSession.getInitialState(), true);
    history.getState().resume();
    history.getState().clear();
  });
}

export function rgbImage(width: number, height: number) {
  const planes = [planeOf({ width, height }, ['r', 'g', 'b'], 'u8')];
  return { width, height, planes, meaning: meaningOf('rgb'), notes: [] };
}

/** As if every one of these files held the image. */
export const describing = (image, ...paths: string[]) => new Map(paths.map((path) => [sourceKey({ path }), image]));
