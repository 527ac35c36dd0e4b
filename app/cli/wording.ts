// Errors and notes for a terminal: each remedy becomes the options that do it.
import { flagsOf } from '../model/command-line.ts';
import type { Remedy } from '../model/remedies.ts';

function optionsFor(remedy: Remedy): string[] {
  switch (remedy.kind) {
    case 'read':
    case 'change-step':
      return flagsOf(remedy.settings);
    case 'assume':
      return flagsOf(remedy.settings, {}, 'assume-');
    case 'add-step':
      return ['--steps', `'${JSON.stringify([remedy.step])}'`];
    case 'write':
      return [
        ...(remedy.to ? ['--to', remedy.to] : []),
        ...(remedy.extension ? ['-o', `OUT.${remedy.extension}`] : []),
      ];
    case 'overwrite-input':
      return ['--overwrite-input'];
    case 'approve-within':
      return ['--within', remedy.folder];
  }
}

export function inWords({ text, remedies }: { text: string; remedies: readonly Remedy[] }): string {
  return remedies.length > 0 ? `${text} Try ${remedies.map((each) => optionsFor(each).join(' ')).join(' or ')}` : text;
}
