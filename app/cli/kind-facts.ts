// What `info` says of an image that is no picture.

import { formatSample } from '../model/figures.ts';
import { invalidOf } from '../model/image.ts';
import { nameOfLabel } from '../model/labels.ts';
import type { Origin } from '../model/meaning.ts';
import type { Image } from '../runtime/addon.ts';
import type { Compute } from '../runtime/compute.ts';
import { labelsOf } from '../steps/labels.ts';
import { statisticsOf } from '../steps/statistics.ts';
import type { Outcome } from './verb.ts';

const LISTED_LABELS = 24;
const HOW_KNOWN: Partial<Record<Origin, string>> = { guess: ' (assumed)', name: ' (assumed from its name)' };

export async function kindFacts(compute: Compute, image: Image): Promise<Pick<Outcome, 'json' | 'text'>> {
  const { kind, origins } = image.meaning;
  const json: Outcome['json'] = {};
  const text = [`  kind: ${kind}${HOW_KNOWN[origins.kind ?? 'file'] ?? ''}`];
  const invalid = invalidOf(image);
  if (invalid !== undefined) {
    const valid = (await statisticsOf(compute, image, undefined, invalid)).map(
      ({ histogram: _, ...figures }) => figures,
    );
    json.validChannels = valid;
    text.push(`  invalid: ${formatSample(invalid)}${HOW_KNOWN[origins.invalid ?? 'file'] ?? ''}`);
    for (const { name, invalid: count, min, max, mean } of valid) {
      const [least, most, middle] = [min, max, mean].map((figure) => formatSample(figure ?? 0));
      const rest = min === null ? '' : `; the rest run from ${least} to ${most}, with a mean of ${middle}`;
      text.push(`    ${name}: ${count} invalid${rest}`);
    }
  }
  if (kind === 'labels') {
    const labels = await labelsOf(compute, image);
    json.labels = labels;
    text.push(
      `  labels: ${labels.slice(0, LISTED_LABELS).map(nameOfLabel).join(', ')}${labels.length > LISTED_LABELS ? ', and more' : ''}`,
    );
  }
  return { json, text };
}
