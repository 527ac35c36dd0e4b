import { Plus } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { Pane } from '../../app/model/workspace.ts';
import { CommandDropdown } from '../parts/commands/CommandMenu.tsx';
import { editPane } from '../state/panes.ts';
import { Button } from '../ui/Button.tsx';
import { Section } from '../ui/Section.tsx';
import { OperandSelect } from './OperandSelect.tsx';
import { StepCard } from './StepCard.tsx';

const ADD_STEP = (
  <CommandDropdown section="steps">
    <Button icon={Plus}>Add step</Button>
  </CommandDropdown>
);

/** A card grows as the engine's answers arrive, so it is followed until the user does something else. */
function keepInView(card: HTMLElement): () => void {
  const observer = new ResizeObserver(() => card.scrollIntoView({ block: 'nearest' }));
  const stop = (): void => observer.disconnect();
  observer.observe(card);
  for (const action of ['pointerdown', 'keydown', 'wheel'])
    addEventListener(action, stop, { once: true, capture: true });
  return stop;
}

/** For the last card, which comes into view when it is added. A correction's does not, as its button must stay. */
function useRevealedCard({ id, steps }: Pane): RefObject<HTMLFieldSetElement | null> {
  const card = useRef<HTMLFieldSetElement>(null);
  const count = steps.filter(({ corrects }) => !corrects).length;
  const last = useRef({ id, count });
  useEffect(() => {
    const added = id === last.current.id && count > last.current.count;
    last.current = { id, count };
    return added && card.current ? keepInView(card.current) : undefined;
  }, [id, count]);
  return card;
}

export function Steps({ pane }: { pane: Pane }): ReactNode {
  const lastCard = useRevealedCard(pane);
  return (
    <Section title="Recipe" aside={ADD_STEP}>
      <OperandSelect
        label="Input"
        pane={pane}
        value={pane.input}
        onChange={(input) => editPane(pane.id, (draft) => Object.assign(draft, { input }))}
      />
      {pane.steps.map((entry, index) => (
        <StepCard
          // biome-ignore lint/suspicious/noArrayIndexKey: a step is known by its place.
          key={`${pane.id} ${index} ${entry.step.op}`}
          ref={index === pane.steps.length - 1 ? lastCard : null}
          {...{ pane, entry, index }}
        />
      ))}
    </Section>
  );
}
