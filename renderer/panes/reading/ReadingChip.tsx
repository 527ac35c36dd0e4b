// Says how a pane's samples are being read, and changes that.
import { Check, ChevronDown } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { needsManaging } from '../../../app/model/light.ts';
import type { Pane } from '../../../app/model/workspace.ts';
import { setDisplay } from '../../state/panes.ts';
import { type Shown, useShown } from '../../state/shown.ts';
import { assumeFor } from '../means.ts';
import { type Assumed, type Fact, factsOf, ORIGIN_WORDS, sentenceOf } from './facts.ts';

/** Steps make their own images, of which nothing is assumed. */
const isAsRead = (shown: Shown | undefined): shown is Shown =>
  shown?.recipe.steps.every(({ op }) => op === 'assume') ?? false;

function Choices({ pane, fact }: { pane: Pane; fact: Fact }): ReactNode {
  return (
    <DropdownMenu.Group aria-label={fact.heading}>
      <DropdownMenu.Label className="menu-heading" title={ORIGIN_WORDS[fact.origin ?? 'guess']}>
        {fact.heading}
      </DropdownMenu.Label>
      {fact.choices.map(({ words, settings }) => (
        <DropdownMenu.CheckboxItem
          key={words}
          className="menu-item"
          checked={words === fact.words}
          onSelect={() => assumeFor(pane, settings)}
        >
          <span className="words">{words}</span>
          {words === fact.words && <Check />}
        </DropdownMenu.CheckboxItem>
      ))}
    </DropdownMenu.Group>
  );
}

function Menu({ pane }: { pane: Pane }): ReactNode {
  const image = useShown((all) => all[pane.id]?.image);
  if (!image) return null;
  const facts = factsOf(image).filter(({ choices }) => choices.length > 0);
  const keys = facts
    .filter(({ origin }) => origin === 'user')
    .flatMap(({ choices }) => Object.keys(choices[0]?.settings ?? {}));
  const forgotten: Assumed = Object.fromEntries(keys.map((key) => [key, undefined]));
  const { managed } = pane.display;
  return (
    <>
      <div className="menu-columns">
        {facts.map((fact) => (
          <Choices key={fact.heading} pane={pane} fact={fact} />
        ))}
      </div>
      {facts.length > 0 && <DropdownMenu.Separator className="menu-separator" />}
      <DropdownMenu.Item className="menu-item" disabled={keys.length === 0} onSelect={() => assumeFor(pane, forgotten)}>
        Read as at first
      </DropdownMenu.Item>
      {needsManaging(image) && (
        <DropdownMenu.CheckboxItem
          className="menu-item"
          checked={!managed}
          onSelect={() => setDisplay(pane.id, { managed: !managed })}
        >
          Show the stored codes {!managed && <Check />}
        </DropdownMenu.CheckboxItem>
      )}
    </>
  );
}

export function ReadingChip({ pane }: { pane: Pane }): ReactNode {
  const sentence = useShown(({ [pane.id]: shown }) => {
    if (!isAsRead(shown)) return '';
    return !pane.display.managed && needsManaging(shown.image) ? 'stored codes' : sentenceOf(factsOf(shown.image));
  });
  if (!sentence) return null;
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className="reading-chip" title="How the samples are read">
        <span>{sentence}</span>
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          <Menu pane={pane} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
