/** The first dotted number in a text, such as 4.5.0 in Debian's `1:4.5.0-6+deb12u5`. */
export const versionIn = (text: string | undefined): string | undefined => text?.match(/\d+(\.\d+)+/)?.[0];

export const isOlder = (version: string, least: string): boolean =>
  version.localeCompare(least, 'en', { numeric: true }) < 0;
