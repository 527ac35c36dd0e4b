// How the user looks at the document. It is saved with it, but undo leaves it alone.
import { create } from 'zustand';
import { type Pane, type View, type Viewing, viewingSchema } from '../../app/model/workspace.ts';

export const useViewing = create<Viewing>()(() => viewingSchema.parse({}));

const viewKey = (pane: Pane): string => (pane.linked ? 'linked' : pane.id);

export const viewOf = (viewing: Viewing, pane: Pane): View | undefined => viewing.views[viewKey(pane)];

/** Without a view, the pane fits its picture. */
export function setView(pane: Pane, view: View | undefined): void {
  const { [viewKey(pane)]: _, ...others } = useViewing.getState().views;
  useViewing.setState({ views: view ? { ...others, [viewKey(pane)]: view } : others });
}

export const fitAll = (): void => useViewing.setState({ views: {} });

export type ViewingFlag = Exclude<keyof Viewing, 'views'>;
export const toggle = (flag: ViewingFlag): void => useViewing.setState((viewing) => ({ [flag]: !viewing[flag] }));
