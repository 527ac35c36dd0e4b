// The engine words its messages for the command line, whose options the window does not have.

const REWORDINGS: [RegExp, string][] = [
  [/; (the likeliest first:|give one with) --raw .*$/, '.'],
  [/^--raw( \S+)?: /, 'This layout cannot be used: '],
  [/^--raw /, 'The layout '],
  [/^The size in --raw/, "The layout's size"],
  [/ reads back with --raw /, ' reads back as '],
];

export const inWindowWords = (message: string): string =>
  REWORDINGS.reduce((text, [option, words]) => text.replace(option, words), message);
