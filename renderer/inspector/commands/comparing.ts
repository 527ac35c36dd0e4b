import type { Rect } from '../../../app/model/geometry.ts';
import type { ChannelNorms } from '../../../app/model/norms.ts';
import type { Scope } from '../../../app/model/workspace.ts';
import { query } from '../../host/bridge.ts';
import { type Command, section } from '../../parts/commands/command.ts';
import { describeSources, stageOf } from '../../parts/stages.ts';
import { COMPARE_MODES, compareModeOf, normsQueryOf, setCompareMode, setScope } from '../../state/comparing.ts';
import { scopeOf, useDocument } from '../../state/document.ts';
import { type Comparison, comparisonOf } from '../../state/recipes.ts';
import { notify, useSession } from '../../state/session.ts';
import type { Stage } from '../../state/stages.ts';
import { goToPixel } from '../../state/view/navigate.ts';
import { rectIn } from '../../state/view/placement.ts';
import { label } from '../../ui/names.ts';

const comparison = (): Comparison | undefined => comparisonOf(useDocument.getState());
const canScope = (): boolean => Boolean(useSession.getState().region && comparison());

/** NaN against a number is worse than any finite error. */
const severity = ({ maxAbs }: ChannelNorms): number => maxAbs ?? Number.MAX_VALUE;

export function goToWorst(actual: Stage, channels: ChannelNorms[]): void {
  const [channel] = channels
    .filter(({ worst, differing }) => worst && differing)
    .sort((a, b) => severity(b) - severity(a));
  const { worst, subsampling = [1, 1] } = channel ?? {};
  if (worst) goToPixel(actual.placement, { x: worst.x * subsampling[0], y: worst.y * subsampling[1] });
  else notify('No pixel differs.');
}

async function findWorst(): Promise<void> {
  const { actual } = comparison() as Comparison;
  const params = normsQueryOf(useDocument.getState(), await describeSources(actual));
  if (params) goToWorst(await stageOf(actual), await query('norms', params));
}

async function scopeRegion(change: (rect: Rect, scope: Scope) => Partial<Scope>): Promise<void> {
  const [actual, { region }] = [comparison()?.actual, useSession.getState()];
  const rect = actual && region && rectIn((await stageOf(actual)).placement, region);
  if (!rect) return;
  setScope(change(rect, scopeOf(useDocument.getState())));
  useSession.setState({ region: undefined });
}

export const COMPARING_COMMANDS: Command[] = [
  ...section('Edit', 'region', [
    {
      id: 'region-mask',
      label: 'Compare only within the region',
      enabled: canScope,
      run: () => scopeRegion((roi) => ({ roi })),
    },
    {
      id: 'region-ignore',
      label: 'Ignore the region when comparing',
      enabled: canScope,
      run: () => scopeRegion((rect, { ignored }) => ({ ignored: [...ignored, rect] })),
    },
  ]),
  ...section(
    'View',
    'compare',
    COMPARE_MODES.map((mode, index) => ({
      id: `compare-${mode}`,
      label: `Compare: ${label(mode)}`,
      keys: `Alt+Digit${index + 1}`,
      checked: () => compareModeOf(useDocument.getState()) === mode,
      run: () => setCompareMode(mode),
    })),
  ),
  ...section('Go', 'probe', [
    {
      id: 'go-to-worst',
      label: 'Go to the worst pixel',
      keywords: () => ['The largest error or difference'],
      keys: 'KeyW',
      enabled: () => comparison() !== undefined,
      run: findWorst,
    },
  ]),
];
