// An approval replaces a whole file, so it must leave alone the layers that its check does not look at.
import { type Check, fileOf, withFile } from '../../model/checks/results.ts';
import { ALL_CHANNELS, type LayerInfo, layersAt, layersWithChannel, someNames } from '../../model/layers.ts';
import type { Recipe } from '../../model/recipe.ts';
import { namesLayer } from '../operands.ts';
import { type Candidate, unfitBaseline } from './candidate.ts';
import { onCpu, type RunSettings, runCheck } from './run.ts';

/** The layers of a baseline that a check does not look at. Nothing, if the baseline is absent or damaged. */
function unseenIn(check: Check, reference: Recipe, settings: RunSettings): Promise<LayerInfo[] | undefined> {
  const { channel } = check.options;
  return onCpu(settings, async (evaluator) => {
    const whole = await evaluator.sources
      .describe({ ...reference.source, layer: undefined, frame: undefined })
      .catch(() => undefined);
    if (!whole) return undefined;
    const all = whole.file?.layers ?? [];
    const image = await evaluator.describe(reference).catch(() => undefined);
    const atFrame = layersAt(all, reference.source.frame);
    const inReach = !image
      ? []
      : namesLayer({ image, recipe: reference }) && image.file?.layer !== ALL_CHANNELS
        ? all.filter(({ name }) => name === image.file?.layer)
        : atFrame;
    const seen = channel === undefined ? inReach : layersWithChannel(inReach, String(channel));
    return all.filter((layer) => !seen.includes(layer));
  });
}

export async function checkOtherLayers(check: Check, candidate: Candidate, settings: RunSettings): Promise<void> {
  const [old, fresh] = [check.reference, withFile(check.reference, candidate.path)];
  const before = await unseenIn(check, old, settings);
  if (!before) return;
  const unseen = new Set([...before, ...((await unseenIn(check, fresh, settings)) ?? [])].map(({ name }) => name));
  const changed: string[] = [];
  for (const layer of unseen) {
    const stored = ({ source }: Recipe): Recipe => ({ source: { ...source, layer, frame: undefined }, steps: [] });
    const { status } = await runCheck(
      { name: layer, actual: stored(fresh), reference: stored(old), options: {} },
      settings,
    );
    if (status !== 'passed') changed.push(layer);
  }
  if (changed.length === 0) return;
  const path = fileOf(old);
  const layers = `${changed.length > 1 ? 'layers' : 'layer'} ${someNames(changed)}`;
  throw unfitBaseline(
    path,
    `${path} would also change in the ${layers}, which this check does not look at; approve a check of all its layers.`,
  );
}
