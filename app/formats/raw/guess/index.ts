import type { RawLayout } from '../../../model/raw/layout.ts';
import type { NameHints } from '../../../model/raw/names.ts';
import type { InputFile } from '../../input.ts';

export async function rankLayouts(
  _file: InputFile,
  _hints: NameHints,
  _only: boolean,
): Promise<{ layout: RawLayout; score: number }[]> {
  return [];
}

export async function bestOf(_file: InputFile, _layouts: RawLayout[]): Promise<number> {
  return 0;
}
