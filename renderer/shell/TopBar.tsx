import {
  Hand,
  PanelLeft,
  PanelRight,
  Proportions,
  Redo2,
  Ruler,
  Search,
  SquareDashed,
  SquarePlus,
  Undo2,
} from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { TABS, type Tab } from '../../app/model/workspace.ts';
import { CommandButton, CommandIcon } from '../parts/commands/CommandButton.tsx';
import { commandNamed } from '../parts/commands/registry.ts';
import { switchPreset } from '../state/arrangements.ts';
import { COMPARE_MODES, compareModeOf, setCompareMode } from '../state/comparing.ts';
import { arrangementOf, showTab, useDocument } from '../state/document.ts';
import { PRESETS } from '../state/presets.ts';
import { offeredPresets } from '../state/stored-planes.ts';
import { Keys } from '../ui/Keys.tsx';
import { label } from '../ui/names.ts';
import { Segmented } from '../ui/Segmented.tsx';

function Layouts({ tab }: { tab: Tab }): ReactNode {
  const preset = useDocument((document) => arrangementOf(document).preset);
  const mode = useDocument(compareModeOf);
  const presets = useDocument(useShallow(offeredPresets));
  if (PRESETS[tab].length === 1)
    return <Segmented label="Comparison" options={COMPARE_MODES} value={mode} onChange={setCompareMode} />;
  return (
    <Segmented
      label="Arrangement"
      options={presets.map(({ id }) => id)}
      name={(id) => presets.find((candidate) => candidate.id === id)?.label ?? id}
      value={preset}
      onChange={(id) => id !== preset && switchPreset(tab, id)}
    />
  );
}

export function TopBar(): ReactNode {
  const tab = useDocument((document) => document.tab);
  return (
    <header className="top-bar">
      <CommandIcon id="toggle-showFiles" icon={PanelLeft} />
      <Tabs.Root value={tab} onValueChange={(chosen) => showTab(chosen as Tab)} activationMode="manual">
        <Tabs.List className="tabs" aria-label="Workspace">
          {TABS.map((name) => (
            <Tabs.Trigger key={name} value={name} aria-controls={undefined}>
              {label(name)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </Tabs.Root>
      <Layouts tab={tab} />
      <span className="grow" />
      <div className="tool-group">
        <CommandIcon id="tool-pan" icon={Hand} />
        <CommandIcon id="tool-region" icon={SquareDashed} />
        <CommandIcon id="tool-line" icon={Ruler} />
      </div>
      <div className="tool-group">
        <CommandButton id="fit">Fit</CommandButton>
        <CommandButton id="actual-size">1:1</CommandButton>
        <div className="tool-group spare">
          <CommandIcon id="toggle-trueSize" icon={Proportions} />
          <CommandIcon id="add-pane" icon={SquarePlus} />
        </div>
      </div>
      <div className="tool-group optional">
        <CommandIcon id="undo" icon={Undo2} />
        <CommandIcon id="redo" icon={Redo2} />
      </div>
      <CommandButton id="palette" icon={Search} className="button search">
        <span className="optional grow">Commands</span>
        <Keys keys={commandNamed('palette').keys} />
      </CommandButton>
      <CommandIcon id="toggle-showInspector" icon={PanelRight} />
    </header>
  );
}
