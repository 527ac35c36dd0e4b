import { request } from '../bridge.ts';
import { type Command, section } from '../commands/command.ts';

export const FILE_COMMANDS: Command[] = section('File', 'open', [
  { id: 'open', label: 'Open…', keys: '$mod+KeyO', run: () => request('choose', { kind: 'files' }) },
]);
