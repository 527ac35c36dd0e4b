// Runs what the manual tells a reader to type.

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { open, save } from '../../app/index.ts';
import { ffmpegIn, pattern } from '../sources/clips.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';

const scratch = scratchFolder();
const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page: string, language: string) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);

/** The files that the examples take for the reader's own. */
const STAND_INS = {
  'sunset.png': ['photo.png', 'labels.png', 'golden.png', 'golden.y4m', 'baselines/login.png'],
  'sunset-twin.png': ['out.png', 'out.y4m', 'shots/login.png'],
};

async function folderFor(page: string) {
  const folder = scratch(page);
  cpSync('assets/samples', folder, { recursive: true });
  cpSync('assets/samples/wrong-pitch.bin', resolve(folder, 'frame.raw'));
  cpSync('test/fixtures/data/range-camera.png', resolve(folder, 'depth.png'));
  cpSync('test/fixtures/data/swirl.flo', resolve(folder, 'flow.flo'));
  cpSync('test/fixtures/layers/render-normal.exr', resolve(folder, 'passes.exr'));
  cpSync('test/fixtures/layers/render.exr', resolve(folder, 'golden-passes.exr'));
  cpSync('test/fixtures/layers/cube-nchw.npy', resolve(folder, 'features.npy'));
  for (const [sample, names] of Object.entries(STAND_INS)) {
    for (const path of names.map((name) => resolve(folder, name))) {
      mkdirSync(dirname(path), { recursive: true });
      await save(await open(resolve(folder, sample)), path, path.endsWith('.y4m') ? { to: 'yuv420p' } : {});
    }
  }
  if (page.endsWith('video.md')) {
    ffmpegIn(folder, `${pattern(5)} -c:v libx264 encode.mp4 golden-clip.y4m`);
  }
  mkdirSync(resolve(folder, 'node_modules'));
  symlinkSync(resolve('.'), resolve(folder, 'node_modules/planescope'));
  return folder;
}

describe.each(pages)('%s', (page) => {
  const commands = blocksOf(page, 'sh')
    .flatMap((block) => block.split('\n'))
    .flatMap((line) => /^(?:npx )?planescope (?!open)(.*?)(?: +#.*)?$/.exec(line)?.[1] ?? []);
  const scripts = blocksOf(page, 'js');

  if (commands.length + scripts.length > 0) {
    test('has commands and scripts that work', async () => {
      const cwd = await folderFor(page);
      for (const command of commands) {
        const { status, stderr } = planescope(split(command.replaceAll('assets/samples/', '')), { cwd });
        expect(/^(compare|check) /.test(command) ? [0, 1] : [0], `${command}: ${stderr}`).toContain(status);
      }
      for (const script of scripts) {
        writeFileSync(resolve(cwd, 'example.mjs'), script);
        expect(spawnSync(process.execPath, ['example.mjs'], { cwd, encoding: 'utf8' })).toMatchObject({
          status: 0,
          stderr: '',
        });
      }
    });
  }

  test('links only to files that exist', () => {
    const links = [...readFileSync(page, 'utf8').matchAll(/\]\(([^)#:]+)[#)]/g)].map(([, link]) => link);
    expect(links.filter((link) => !existsSync(resolve(dirname(page), link)))).toEqual([]);
  });
});
