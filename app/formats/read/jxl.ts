import { TRANSFERS_BY_CODE } from '../../model/code-points.ts';
import { MAIN_LAYER } from '../../model/layers.ts';
import type { Primaries, SomeFacts } from '../../model/meaning.ts';
import { nominalRange } from '../../model/samples.ts';
import type { Plane } from '../../runtime/addon.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { combinePlanes } from '../../runtime/planes.ts';
import { codecs, type JxlChannel, type JxlSurvey, type Placed, rowsFrom, surveyed } from '../codecs.ts';
import { printable } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { distinctNames, layeredIfMany } from '../layers.ts';
import { meaningFor, readMetadata, validOrientation } from '../metadata.ts';
import { packedPlane } from '../packing.ts';
import type { Contents, Layer, Picture } from '../reader.ts';
import { boxesOfFile } from './boxes.ts';

const EXTRA_KINDS = ['alpha', 'depth', 'spot', 'selection', 'black', 'cfa', 'thermal'];
const DCI_TRANSFER = { code: 17, gamma: 2.6 };
const CODESTREAM_BOXES = ['jxlc', 'jxlp'];
const PLAIN_BOXES = [
  'JXL ',
  'ftyp',
  'jxll',
  'jxli',
  'jbrd',
  'Exif',
  'xml ',
  'jumb',
  'brob',
  'free',
  ...CODESTREAM_BOXES,
];
/** The library works in floats, and keeps a frame for the next to refer to. */
const WORKING_BYTES_A_SAMPLE = 8;

function statedColours({ transfer: code = 0, gamma, primaries }: JxlSurvey): SomeFacts {
  const power = gamma ? Number((1 / gamma).toFixed(4)) : code === DCI_TRANSFER.code ? DCI_TRANSFER.gamma : undefined;
  return { transfer: TRANSFERS_BY_CODE.get(code) ?? power, primaries: primaries as Primaries | undefined };
}

/** Where the boxes end, and those that we do not know, such as a gain map. */
async function extentOf(file: InputFile): Promise<{ end: number; spans: number[] }> {
  const boxes = await boxesOfFile(file, CODESTREAM_BOXES);
  const spans = boxes.flatMap(({ type, start, end }) => (PLAIN_BOXES.includes(type) ? [] : [start, end]));
  return { end: boxes.at(-1)?.end ?? 0, spans };
}

export async function open(file: InputFile): Promise<Contents> {
  const boxed = file.head[0] === 0 ? await extentOf(file) : undefined;
  const survey = await surveyed(() => codecs.surveyJxl(file.part(0, boxed?.end)));
  const { width, height, frames, items } = survey;
  const end = boxed?.end ?? survey.end;
  const { colours = statedColours(survey), colourTags } = await readMetadata(survey);
  const facts = {
    ...{ orientation: validOrientation(survey.orientation), colourTags },
    tags: { 'stored as': survey.isXyb ? 'XYB, lossy' : 'its own colours' },
  };

  const layerFor = (
    name: string,
    channels: readonly string[],
    { bits, isFloat }: JxlChannel,
    stated: SomeFacts,
    extra = -1,
  ): Layer => {
    const type = isFloat || bits > 16 ? 'f32' : bits > 8 ? 'u16' : 'u8';
    const depth = type === 'f32' || 8 % bits === 0 || bits === 16 ? undefined : bits;
    const shape = packedPlane(survey, channels, type);
    const job = { ...file.part(0, end), channels: extra < 0 ? channels.length : survey.colours, type, extra };
    const picture = (frame: number): Picture => ({
      ...{ width, height, planes: [shape], facts, meaning: meaningFor(channels, { ...stated, depth }) },
      workingBytes: end + WORKING_BYTES_A_SAMPLE * width * height * (3 + items.length),
      async decode(compute) {
        const [rows] = await rowsFrom(compute, () => codecs.decodeJxl({ ...job, frame }));
        const filled: Plane = { ...shape, ...(rows as Placed) };
        if (depth === undefined) return { planes: [filled] };
        // The library stretches codes to fill their type, which this undoes exactly.
        const codes = compute.plane(shape, shape.pitch);
        await combinePlanes(compute, [filled], codes, { gains: [(2 ** depth - 1) / nominalRange(type)[1]] });
        return { planes: [codes] };
      },
    });
    return { name, width, height, channels, frames, picture };
  };

  const alpha = items.find(({ kind }) => EXTRA_KINDS[kind] === 'alpha');
  const extras = items.filter((item) => item !== alpha);
  const labels = extras.map(({ name, kind }) => printable(name, 40) || (EXTRA_KINDS[kind] ?? 'extra'));
  const names = distinctNames([MAIN_LAYER, ...labels]);
  // The library cannot turn XYB into the colours of a profile, and gives linear sRGB, which only floats hold.
  const isFloat = Number(survey.isFloat || alpha?.isFloat || (survey.isXyb && survey.hadProfile));
  const main = layerFor(
    MAIN_LAYER,
    usualChannels(survey.colours + (alpha ? 1 : 0)),
    { bits: Math.max(survey.bits, alpha?.bits ?? 0), isFloat },
    { ...colours, alpha: survey.premultiplied ? 'premultiplied' : 'straight' },
  );
  const layers = extras.map((item, index) =>
    layerFor(names[index + 1] as string, ['c0'], item, {}, items.indexOf(item)),
  );
  const unread = [{ what: 'of a gain map or other data', spans: boxed?.spans ?? [] }];
  return { ...layeredIfMany([main, ...layers], end), unread };
}
