// A raw file is read back by its name, so the name must be true of what is written under it.
import { UserError } from '../../model/errors.ts';
import { formatSize, sameSize } from '../../model/geometry.ts';
import type { ImageInfo } from '../../model/image.ts';
import { CODING_FACTS, isGuessed, type SomeFacts } from '../../model/meaning.ts';
import { formatRaw, planLayout, type RawLayout } from '../../model/raw/layout.ts';
import type { NameHints } from '../../model/raw/names.ts';
import type { Remedy } from '../../model/remedies.ts';
import { step } from '../../model/steps.ts';

/** Smaller sizes in a name are mostly a kernel's, as in `blur_3x3`. */
const LEAST_PIXELS = 1024;

const samplesOf = (layout: RawLayout): string => JSON.stringify(planLayout(layout, 'to').planes);

/** `given` is the image before it was converted to `written`. */
export function checkName(
  path: string,
  hints: NameHints,
  layout: RawLayout,
  given: ImageInfo,
  written: ImageInfo,
): void {
  const { size, formats, coding } = hints;
  const refuse = (said: string, fact: string, remedies: Remedy[] = []): never => {
    throw new UserError('unfit-format', `The name of ${path} says ${said}, but ${fact}.`, { path }, remedies);
  };
  if (size && size.width * size.height > LEAST_PIXELS) {
    if (!sameSize(size, layout)) refuse(formatSize(size), `the image is ${formatSize(layout)}`);
    const [format = layout.format, ...others] = formats;
    const tight = { ...size, format: layout.format };
    if (others.length === 0 && samplesOf({ ...size, format }) !== samplesOf(tight))
      refuse(format, `it would hold ${formatRaw(layout)}`, [{ kind: 'write', to: format }]);
  }
  if (written.meaning.model !== 'ycbcr') return;
  const facts: SomeFacts = written.meaning;
  // A name may state what was only guessed of samples that pass through.
  const wrong = CODING_FACTS.filter(
    (fact) => (coding[fact] ?? facts[fact]) !== facts[fact] && !isGuessed(given.meaning, fact),
  );
  if (wrong.length === 0) return;
  const valuesIn = (from: SomeFacts): string => wrong.map((fact) => from[fact]).join(' and ');
  refuse(valuesIn(coding), `the samples would be ${valuesIn(facts)}`, [
    { kind: 'add-step', step: step('ycbcr', coding) },
  ]);
}
