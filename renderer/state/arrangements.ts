// Going from one of a workspace's arrangements to another.

import type { Arrangement, Document, Pane, PaneStep, Tab } from '../../app/model/workspace.ts';
import { edit, showTab, useDocument } from './document.ts';
import { arrange, PRESETS, presetOf } from './presets.ts';
import { changeLinked, type EditableStep, type Settings } from './steps.ts';

/** The first linked step of each kind, which the others follow. */
function leadingSteps({ panes }: Arrangement): { pane: Pane; entry: PaneStep }[] {
  const all = panes.flatMap((pane) => pane.steps.filter(({ link }) => link).map((entry) => ({ pane, entry })));
  return all.filter((each) => each === all.find(({ entry }) => entry.step.op === each.entry.step.op));
}

/** Changes the linked steps of one kind, and so all that share their settings. */
function setLeading(arrangement: Arrangement, op: EditableStep['op'], settings: Settings): void {
  const leading = leadingSteps(arrangement).find(({ entry }) => entry.step.op === op);
  if (leading) changeLinked(arrangement, leading.entry, settings);
}

/** For each kind of step: where the user has moved it away from what the arrangement's preset gave it. */
function userSettings(tab: Tab, { preset, panes }: Arrangement): [EditableStep['op'], [string, unknown][]][] {
  return leadingSteps(arrange(tab, preset)).map(({ pane, entry: { step: given } }) => {
    const now = panes.find(({ id }) => id === pane.id)?.steps.find(({ step }) => step.op === given.op)?.step ?? {};
    const differs = ([key, value]: [string, unknown]): boolean =>
      JSON.stringify(value) !== JSON.stringify((given as Settings)[key]);
    return [given.op, Object.entries(now).filter(differs)];
  });
}

/** A preset with what the user has changed in the workspace's other arrangements, the showing one last. */
function firstVisit({ arrangements, setAside }: Document, tab: Tab, preset: string): Arrangement {
  const [arrangement, { takes }] = [arrange(tab, preset), presetOf(tab, preset)];
  const visited = [...PRESETS[tab].flatMap(({ id }) => setAside[id] ?? []), arrangements[tab]];
  for (const [op, settings] of visited.flatMap((other) => userSettings(tab, other))) {
    setLeading(arrangement, op, Object.fromEntries(settings.filter(([key]) => takes?.includes(key) ?? true)));
  }
  return arrangement;
}

function showArrangement(tab: Tab, arrangement: Arrangement): void {
  edit((document: Document) => {
    const left = document.arrangements[tab];
    if (left.preset !== arrangement.preset) document.setAside[left.preset] = left;
    delete document.setAside[arrangement.preset];
    document.arrangements[tab] = arrangement;
    document.tab = tab;
  });
}

/** Goes to a preset's arrangement as it was left. */
export function switchPreset(tab: Tab, preset: string): void {
  const document = useDocument.getState();
  if (document.arrangements[tab].preset === preset) showTab(tab);
  else showArrangement(tab, document.setAside[preset] ?? firstVisit(document, tab, preset));
}

/** Starts clean, but for the settings of `step`, which go to the linked steps of its kind. */
export function applyPreset(tab: Tab, preset?: string, step?: Pick<EditableStep, 'op'> & Settings): void {
  const arrangement = arrange(tab, preset);
  if (step) {
    const { op, ...settings } = step;
    setLeading(arrangement, op, settings);
  }
  showArrangement(tab, arrangement);
}
