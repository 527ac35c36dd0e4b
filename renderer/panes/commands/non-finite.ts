import { sampleTypeOf } from '../../../app/model/image.ts';
import { isFloat } from '../../../app/model/samples.ts';
import { query } from '../../host/bridge.ts';
import { type Behaviour, type Command, section } from '../../parts/commands/command.ts';
import { activePane } from '../../state/document.ts';
import { notify, useSession } from '../../state/session.ts';
import { activeShown, type Shown } from '../../state/shown.ts';
import { goToPixel } from '../../state/view/navigate.ts';
import { pixelAt } from '../../state/view/placement.ts';

async function goOn(backwards: boolean): Promise<void> {
  const { recipe, placement } = activeShown() as Shown;
  const [{ pin }, { channel }] = [useSession.getState(), activePane().display];
  const found = await query('nextNonFinite', { recipe, from: pin && pixelAt(placement, pin), backwards, channel });
  if (found) goToPixel(placement, found);
  else notify(`This ${channel === undefined ? 'image' : 'channel'} has no NaN or Inf.`);
}

function going(backwards: boolean): Behaviour {
  return {
    enabled() {
      const shown = activeShown();
      return shown !== undefined && isFloat(sampleTypeOf(shown.image));
    },
    run: () => goOn(backwards),
  };
}

export const NON_FINITE_COMMANDS: Command[] = section('Go', 'probe', [
  { id: 'next-non-finite', label: 'Next NaN or Inf', keys: 'F3', ...going(false) },
  { id: 'previous-non-finite', label: 'Previous NaN or Inf', keys: 'Shift+F3', ...going(true) },
]);
