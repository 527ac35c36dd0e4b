import { subsamplingName } from '../../model/colour.ts';
import { type Pair, subsampledRect, wholeOf } from '../../model/geometry.ts';
import { RGB, YCBCR } from '../../model/image.ts';
import { type YcbcrMeaning, ycbcrMeaning } from '../../model/meaning.ts';
import { note } from '../../model/notes.ts';
import type { Plane } from '../../runtime/addon.ts';
import type { Compute } from '../../runtime/compute.ts';
import { codecs, type JpegFacts, owned } from '../codecs.ts';
import { unsupported } from '../faults.ts';
import type { InputFile, Loaded } from '../input.ts';
import { embeddedTags } from '../metadata.ts';
import { colourOf } from '../packing.ts';

const JFIF: YcbcrMeaning = {
  ...ycbcrMeaning('file', { matrix: 'bt601', range: 'full', siting: 'centre' }),
  standsForRgb: true,
};

const CHANNELS: Partial<Record<JpegFacts['model'], readonly string[]>> = {
  grey: ['y'],
  rgb: RGB,
  ycbcr: YCBCR,
  cmyk: ['cyan', 'magenta', 'yellow', 'black'],
  ycck: [...YCBCR, 'black'],
};

function checkSampling(model: JpegFacts['model'], factors: Pair[]): void {
  const [luma, cb = [1, 1], cr = cb] = factors;
  const whole = factors.flat().every(Number.isInteger);
  const usual = String(luma) === '1,1' && String(cb) === String(cr) && subsamplingName(cb);
  const valid = { ycbcr: usual, rgb: factors.flat().every((factor) => factor === 1) }[model as string] ?? whole;
  if (!valid)
    throw unsupported(
      `its components have the unusual subsampling ${factors.map((pair) => pair.join('x')).join(', ')}`,
    );
}

export async function read(compute: Compute, { descriptor }: InputFile): Promise<Loaded> {
  const { parts, facts } = await owned(compute, codecs.decodeJpeg({ descriptor, frame: 0 }));
  const names = CHANNELS[facts.model] ?? parts.map((_, index) => `c${index}`);
  const planes = parts.map(({ memory, pitch, across, down }, index): Plane => {
    const subsampling: Pair = [across, down];
    const { width, height } = subsampledRect(wholeOf(facts), subsampling);
    return { width, height, subsampling, channels: [names[index] as string], type: 'u8', memory, pitch, offset: 0 };
  });
  checkSampling(
    facts.model,
    planes.map((plane) => plane.subsampling),
  );
  return {
    width: facts.width,
    height: facts.height,
    planes,
    meaning: facts.model === 'ycbcr' ? JFIF : colourOf(names),
    ...embeddedTags(facts),
    tags: { scans: facts.progressive ? 'progressive' : 'sequential' },
    notes: names.includes('black')
      ? [note('reading', "The inks are as stored; in Adobe's files 255 means no ink.")]
      : [],
  };
}
