// Names that are as short as they can be, and still tell paths apart.

/** Each longer than the one before: `c`, `b/c`, `a/b/c`, `/a/b/c`. */
function tailsOf(path: string): string[] {
  const whole = path.replace(/(?<=.)[\\/]+$/, '');
  const starts = [...whole.matchAll(/[\\/](?=.)/g)].map(({ index }) => index + 1);
  return [0, ...starts].reverse().map((start) => whole.slice(start));
}

/** For each path, its shortest tail that no other path ends in. Equal paths get equal names. */
export function distinctNames(paths: readonly string[]): string[] {
  const tails = new Map(paths.map((path) => [path, tailsOf(path)]));
  const uses = new Map<string, number>();
  for (const tail of [...tails.values()].flat()) uses.set(tail, (uses.get(tail) ?? 0) + 1);
  return paths.map((path) => tails.get(path)?.find((tail) => uses.get(tail) === 1) ?? path);
}
