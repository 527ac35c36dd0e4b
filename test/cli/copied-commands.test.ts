import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate, save } from '../../app/index.ts';
import { commandFor, exactExtension } from '../../app/model/command-line.ts';
import { recipeSchema } from '../../app/model/recipe.ts';
import { CLI } from '../support/cli.ts';
import { corpus, hasCorpus, scratchFolder } from '../support/files.ts';
import { imageOf, noise } from '../support/images.ts';

const scratch = scratchFolder();
const awkward = scratch(`it's "a" $(touch hacked) \`b\`; *.png`);
await save(imageOf(noise('u8', 20 * 12 * 3), 20, 12, { channels: 3 }), awkward);
await save(await evaluate({ source: { path: awkward } }), scratch('video.bin'), { to: 'nv12' });

/** Runs the copied command in a shell, checks it against the recipe's own bytes, and gives it. */
async function runCopied(given) {
  const recipe = recipeSchema.parse(given);
  const image = await evaluate(recipe);
  const [expected, actual] = ['expected', 'actual'].map((name) => scratch(`${name}.${exactExtension(image)}`));
  await save(image, expected);
  const command = commandFor(recipe, await evaluate({ source: recipe.source }), actual);
  const script = `planescope() { "$0" '${CLI}' "$@"; }; ${command}`;
  execFileSync('bash', ['-c', script, process.execPath], { cwd: scratch() });
  expect(readFileSync(actual)).toEqual(readFileSync(expected));
  expect(existsSync(scratch('hacked'))).toBe(false);
  return command;
}

const roi = { x: 2, y: 1, width: 9, height: 8 };

test.each([
  [[], / convert /],
  [[{ op: 'plane', name: 'cb' }], / --plane cb -o /],
  [
    [{ op: 'resize', factor: [1.5, 0.7], shift: [-0.25, 0], srcRoi: roi, antialias: true }],
    / resize .* --factor 1.5,0.7 --shift -0.25,0 --antialias --src-roi 2,1,9,8 -o /,
  ],
  [
    [{ op: 'resize', size: { width: 7, height: 30 }, filter: 'cubic', match: 'npp' }],
    / --size 7x30 --filter cubic --match npp /,
  ],
  [[{ op: 'distance', threshold: 'otsu', subpixel: true }], / sdf .* --threshold otsu --subpixel /],
  [[{ op: 'texture', shift: [0.3, 0], centre: true }], / texture .* --centre /],
  [
    [
      { op: 'ycbcr', matrix: 'bt709' },
      { op: 'resize', factor: [2, 2] },
    ],
    / --steps /,
  ],
  [
    [{ op: 'difference', reference: { source: { path: awkward }, steps: [{ op: 'resize', shift: [1, 0] }] } }],
    / --steps /,
  ],
])('a copied command gives the same bytes, whatever the file is called (%#)', async (steps, form) => {
  expect(await runCopied({ source: { path: awkward }, steps })).toMatch(form);
});

test('a copied command carries the layout, the frame and what was assumed', async () => {
  const source = { path: scratch('video.bin'), raw: 'nv12:20x6', frame: 1 };
  const command = await runCopied({
    source,
    steps: [
      { op: 'assume', matrix: 'bt709' },
      { op: 'plane', name: 'r' },
    ],
  });
  expect(command).toContain('--raw nv12:20x6 --frame 1 --assume-matrix bt709 --plane r');
});

test("a copied command writes only the pane's frame of a sequence", async () => {
  expect(await runCopied({ source: { path: scratch('video.bin'), raw: 'nv12:20x6' }, steps: [] })).toContain(
    '--frame 0',
  );
});

test.skipIf(!hasCorpus).each(['testorig.jpg', 'sideways_bench.jpg'])(
  'a copied resize keeps the stored planes of %s',
  async (name) => {
    copyFileSync(corpus('jpeg', name), scratch(name));
    expect(
      await runCopied({ source: { path: scratch(name) }, steps: [{ op: 'resize', factor: [0.5, 0.5] }] }),
    ).toContain('--steps');
  },
);
