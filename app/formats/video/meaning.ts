// What a stream says of its colours and of how it is to be turned.
import { PRIMARIES_BY_CODE, TRANSFERS_BY_CODE } from '../../model/code-points.ts';
import type { MatrixName, RangeName, Siting } from '../../model/colour.ts';
import { isGuessed, type Meaning, type Transfer, withFacts } from '../../model/meaning.ts';
import { type Note, note } from '../../model/notes.ts';
import { meaningIn } from '../raw/frame.ts';
import type { Frame } from './decoder.ts';
import type { Stream } from './survey.ts';

type Table<Value> = Partial<Record<string, Value>>;

const MATRICES: Table<MatrixName> = { bt709: 'bt709', bt470bg: 'bt601', smpte170m: 'bt601', bt2020nc: 'bt2020' };
const RANGES: Table<RangeName> = { tv: 'limited', pc: 'full' };
const SITINGS: Table<Siting> = { left: 'left', center: 'centre', topleft: 'top-left' };
const PRIMARIES_CODES: Table<number> = {
  ...{ bt709: 1, bt470bg: 5, smpte170m: 6, smpte240m: 7 },
  ...{ bt2020: 9, smpte431: 11, smpte432: 12 },
};
const TRANSFER_CODES: Table<number> = {
  ...{ bt709: 1, smpte170m: 6, linear: 8, 'iec61966-2-1': 13, 'bt2020-10': 14, 'bt2020-12': 15 },
  ...{ smpte2084: 16, 'arib-std-b67': 18 },
};
const GAMMAS: Table<Transfer> = { bt470m: 2.2, bt470bg: 2.8 };
/** Players take unmarked video of more rows for BT.709. */
const MOST_SD_ROWS = 576;

const stated = (...names: (string | undefined)[]): string | undefined =>
  names.find((name) => name && !/^(unknown|unspecified|reserved)$/.test(name));

export interface Colours {
  meaning: Meaning;
  colourTags: Record<string, string>;
  notes: Note[];
}

/** What a frame says comes before what its container does. */
export function coloursOf({ header, plan }: Frame, stream: Stream, path: string): Colours {
  const { colours } = header;
  const names = {
    matrix: stated(colours.space, stream.color_space),
    range: stated(colours.range, stream.color_range),
    siting: stated(stream.chroma_location),
    transfer: stated(colours.trc, stream.color_transfer),
    primaries: stated(colours.primaries, stream.color_primaries),
  };
  const { matrix = '', range = '', siting = '', transfer = '', primaries = '' } = names;
  const coding = { matrix: MATRICES[matrix], range: RANGES[range], siting: SITINGS[siting] };
  const light = {
    transfer: TRANSFERS_BY_CODE.get(TRANSFER_CODES[transfer] ?? 0) ?? GAMMAS[transfer],
    primaries: PRIMARIES_BY_CODE.get(PRIMARIES_CODES[primaries] ?? 0),
  };
  const given = withFacts(meaningIn(plan.format, 'file', coding, 'file'), 'file', light);
  const meaning = withFacts(given, 'guess', {
    matrix: isGuessed(given, 'matrix') && header.height > MOST_SD_ROWS ? 'bt709' : undefined,
    siting: isGuessed(given, 'siting') ? 'left' : undefined,
  });
  const known = meaning.model === 'ycbcr' ? { ...coding, ...light } : light;
  const notes = (Object.keys(known) as (keyof typeof light)[])
    .filter((fact) => names[fact] && known[fact] === undefined)
    .map((fact) =>
      note(
        'assumed',
        `${path} gives its ${fact} as ${names[fact]}, which is not supported, so its colours may be off.`,
        {
          path,
        },
      ),
    );
  const tags = (['transfer', 'primaries'] as const).flatMap((fact) => (names[fact] ? [[fact, names[fact]]] : []));
  return { meaning, colourTags: Object.fromEntries(tags), notes };
}

/** The signs of a display matrix's top left four numbers, in the order of EXIF's orientations. */
const TURNS = ['1,0,0,1', '-1,0,0,1', '-1,0,0,-1', '1,0,0,-1', '0,1,1,0', '0,1,-1,0', '0,-1,-1,0', '0,-1,1,0'];

export function orientationOf(stream: Stream): number {
  const text = stream.side_data_list?.find((data) => data.displaymatrix)?.displaymatrix ?? '';
  const [a, b, , c, d] = (text.replace(/^\d+:/gm, '').match(/-?\d+/g) ?? []).map((each) => Math.sign(Number(each)));
  return Math.max(0, TURNS.indexOf([a, b, c, d].join())) + 1;
}
