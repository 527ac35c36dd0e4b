// Remedies in plain words, for where there is neither an option nor a button: the library, reports and suites.
import type { Remedy } from './remedies.ts';

export interface Advised {
  code?: string;
  text: string;
  remedies: readonly Remedy[];
}

const listed = (settings: object): string =>
  Object.entries(settings)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    .join(', ');

export function remedyInWords(remedy: Remedy): string {
  switch (remedy.kind) {
    case 'read':
      return `reading ${remedy.path} with { ${listed(remedy.settings)} }`;
    case 'open-sequence':
      return `opening ${remedy.path}`;
    case 'assume':
      return `assuming { ${listed(remedy.settings)} }`;
    case 'change-step':
      return `{ ${listed(remedy.settings)} } in the ${remedy.op} step`;
    case 'add-step':
      return `adding the step { ${listed(remedy.step)} }`;
    case 'write':
      return [remedy.extension && `a .${remedy.extension} file`, remedy.to && `{ ${listed({ to: remedy.to })} }`]
        .filter(Boolean)
        .join(' with ');
    case 'overwrite-input':
      return 'allowing the input to be replaced';
    case 'approve-within':
      return `approving with { ${listed({ within: remedy.folder })} }`;
  }
}

/** Remedies as one choice, each in the words given for it. */
export const choiceOf = (ways: readonly [words: string, remedy: Remedy][]): string =>
  ways.map(([words, { loses }]) => (loses ? `(losing ${loses}) ${words}` : words)).join(' or ');

/** Remedies are alternatives, except that a file may need several at once to be read back. */
export function withAdvice({ code, text, remedies }: Advised): string {
  if (remedies.length === 0) return text;
  if (code === 'reads-back') return `${text} It comes back by ${remedies.map(remedyInWords).join(' and ')}.`;
  return `${text} Try ${choiceOf(remedies.map((remedy) => [remedyInWords(remedy), remedy]))}.`;
}
