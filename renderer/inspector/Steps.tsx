import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pane } from '../../app/model/workspace.ts';
import { CommandDropdown } from '../commands/CommandMenu.tsx';
import { Button } from '../controls/Button.tsx';
import { Section } from '../controls/Section.tsx';
import { editPane } from '../store/panes.ts';
import { OperandSelect } from './OperandSelect.tsx';
import { StepCard } from './StepCard.tsx';

const ADD_STEP = (
  <CommandDropdown section="steps">
    <Button icon={Plus}>Add step</Button>
  </CommandDropdown>
);

export function Steps({ pane }: { pane: Pane }): ReactNode {
  return (
    <Section title="Recipe" aside={ADD_STEP}>
      <OperandSelect
        label="Input"
        pane={pane}
        value={pane.input}
        onChange={(input) => editPane(pane.id, (draft) => Object.assign(draft, { input }))}
      />
      {pane.steps.map((entry, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a step is known by its place.
        <StepCard key={`${pane.id} ${index} ${entry.step.op}`} pane={pane} entry={entry} index={index} />
      ))}
    </Section>
  );
}
