import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasNppCall, nppCall } from '../../app/model/npp/call.ts';
import { copyText } from '../parts/clipboard.ts';
import type { Stage } from '../state/stages.ts';
import { IconButton } from '../ui/Button.tsx';

/** The NPP function that does what the last step of `after` does. */
export function NppLine({ before, after }: { before: Stage; after: Stage }): ReactNode {
  const step = after.recipe.steps.at(-1);
  if (!step || !hasNppCall(step) || step.op === 'texture') return null;
  const call = nppCall(step, before.image, after.image);
  if ('missing' in call) return <p className="hint npp">{call.missing}</p>;
  return (
    <div className="npp">
      <code title={call.text}>{call.name}</code>
      <IconButton icon={Copy} label="Copy the NPP call" onClick={() => copyText(call.text, 'the NPP call')} />
    </div>
  );
}
