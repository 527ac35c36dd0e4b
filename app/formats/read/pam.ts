import { checkSize } from '../../model/limits.ts';
import { bytesPerWord, interleaved, storedPlane } from '../../model/raw/fields.ts';
import { inFours } from '../../model/raw/regions.ts';
import { usualChannels } from '../../runtime/arrays.ts';
import { damaged, printable, unsupported } from '../faults.ts';
import type { InputFile } from '../input.ts';
import { uncompressed } from '../packing.ts';
import { type Contents, still } from '../reader.ts';
import { typeForMaximum, withMaximum } from './pnm.ts';

const [MAX_HEADER_BYTES, MAX_DEPTH] = [1 << 16, 1024];
const INKS = ['cyan', 'magenta', 'yellow', 'black', 'a'];

function channelsOf(count: number, kind = 'RGB'): readonly string[] {
  if (count === (kind === 'CMYK' ? 4 : kind === 'CMYK_ALPHA' ? 5 : 0)) return INKS.slice(0, count);
  if (count <= 4 && /^(BLACKANDWHITE|GRAYSCALE|RGB)(_ALPHA)?$/.test(kind)) return usualChannels(count);
  return Array.from({ length: count }, (_, index) => `c${index}`);
}

export async function open(file: InputFile): Promise<Contents> {
  const text = (await file.bytes(0, MAX_HEADER_BYTES)).toString('latin1');
  const header = /^.*?\nENDHDR[ \t\r]*\n/s.exec(text)?.[0];
  if (!header) throw damaged('its header has no end');
  const value = (name: string): string | undefined => new RegExp(`^[ \t]*${name}[ \t]+(\\S+)`, 'm').exec(header)?.[1];
  const number = (name: string): number => {
    if (!/^0*[1-9]\d*$/.test(value(name) ?? ''))
      throw damaged(`its ${name} is ${printable(value(name) ?? 'missing', 20)}`);
    return Number(value(name));
  };
  const [size, count, maximum] = [
    { width: number('WIDTH'), height: number('HEIGHT') },
    number('DEPTH'),
    number('MAXVAL'),
  ];
  checkSize(file.path, size.width, size.height);
  if (count > MAX_DEPTH) throw unsupported(`it has ${count} channels, past the limit of ${MAX_DEPTH}`);
  const type = typeForMaximum(maximum);
  const pitch = size.width * count * bytesPerWord(type);
  const fields = interleaved(channelsOf(count, value('TUPLTYPE')), type, true);
  const layout = inFours(fields).map((some) => storedPlane(size, some, pitch));
  const bytes = pitch * size.height;
  return still(withMaximum(uncompressed(file, header.length, bytes, layout), maximum), header.length + bytes);
}
