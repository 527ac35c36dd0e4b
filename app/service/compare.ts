import { compare, openSides } from '../checks/compare.ts';
import type { Session } from '../engine/session.ts';
import type { Verdict } from '../model/checks/verdict.ts';
import { UserError } from '../model/errors.ts';
import type { Query } from '../model/queries.ts';
import { type Recipe, sourcesOf } from '../model/recipe.ts';
import type { Image } from '../runtime/addon.ts';

/** The window's verdict, from cached images. */
export async function answerCompare(
  session: Session,
  { options, explain, ...recipes }: Query<'compare'>,
): Promise<Verdict> {
  // A pane may go on showing a damaged file's last good picture, but that picture must not pass for the file.
  const load = async (recipe: Recipe): Promise<Image> => {
    for (const source of sourcesOf(recipe)) {
      if ((await session.read(source)).stale) throw new UserError(`${source.path} cannot be read as it is now.`);
    }
    return session.evaluate(recipe);
  };
  const sides = await openSides(recipes, load);
  return (await compare(session.compute, sides, options, { explain, signal: session.signal })).verdict;
}
