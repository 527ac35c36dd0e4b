import type { ReactNode } from 'react';
import type { Notice } from '../../app/model/messages.ts';
import type { Offer } from '../state/session.ts';
import { Button } from '../ui/Button.tsx';
import { runCommand } from './commands/command.ts';
import { type Means, offersFor } from './notices.ts';

export function Offers({ offers, onTaken }: { offers: Offer[]; onTaken?(): void }): ReactNode {
  if (offers.length === 0) return null;
  return (
    <div className="buttons remedies">
      {offers.map((offer) => (
        <Button
          key={offer.label}
          onClick={() => {
            onTaken?.();
            void runCommand(offer);
          }}
        >
          {offer.label}
        </Button>
      ))}
    </div>
  );
}

/** A button for each remedy of an error or a note that can be carried out here. `can` adds to what can be. */
export function Remedies({ of, can }: { of: Notice; can?: Means }): ReactNode {
  return <Offers offers={offersFor(of, can)} />;
}
