// What colour management adds to a frame of a pan, and what a scope takes.
import { evaluate, vectorscope, waveform } from '../../app/index.ts';
import { querySchemas } from '../../app/model/queries.ts';
import type { RecipeInput } from '../../app/model/recipe.ts';
import { Workbench } from '../../app/service/workbench.ts';
import { Sources } from '../../app/sources/index.ts';
import { printTable } from './report.ts';
import { fastest } from './timing.ts';

type Steps = NonNullable<RecipeInput['steps']>;

const enlarged = (path: string, factor: number, ...steps: Steps): RecipeInput => ({
  source: { path },
  // The last step keeps a pane from drawing straight from the small picture.
  steps: [{ op: 'resize', factor: [factor, factor], size: { width: 3840, height: 2160 } }, ...steps, { op: 'assume' }],
});
const photo = (...steps: Steps): RecipeInput => enlarged('assets/samples/sunset.png', 8, ...steps);
const VIDEO = { op: 'ycbcr', depth: 10, matrix: 'bt2020' } as const;

const PICTURES: Record<string, RecipeInput> = {
  'sRGB, 8 bits': photo(),
  'Display P3, 8 bits': photo({ op: 'assume', primaries: 'p3' }),
  'Linear floats': photo({ op: 'convert', type: 'f32', rescale: true }, { op: 'transfer' }),
  'PQ, 4:2:0, 10 bits': photo(VIDEO, { op: 'assume', transfer: 'pq' }),
  'HLG, 4:2:0, 10 bits': photo(VIDEO, { op: 'assume', transfer: 'hlg' }),
  'CMYK with a profile': enlarged('test/fixtures/colour/press.tif', 480),
};

export async function light(only?: RegExp): Promise<void> {
  const [workbench, sources] = [new Workbench({ backend: 'cpu' }), new Sources()];
  const rows = [];
  for (const [name, recipe] of Object.entries(PICTURES).filter(([each]) => only?.test(each) ?? true)) {
    const viewport = { width: 1280, height: 720, left: 0, top: 0, scaleX: 1, scaleY: 1 };
    const frame = (managed: boolean) => () =>
      workbench.answer('render', querySchemas.render.parse({ recipe, display: { managed }, viewport }), { sources });
    const image = await evaluate(recipe);
    const works = [
      frame(false),
      frame(true),
      () => waveform(image),
      () => waveform(image, { parade: true }),
      () => vectorscope(image),
    ];
    const times = [];
    for (const work of works) times.push(await fastest<unknown>(work, { runs: 8 }));
    rows.push([name, ...times]);
  }
  const header = ['3840x2160', 'Frame, stored codes', 'Frame, managed', 'Waveform', 'Parade', 'Vectorscope'];
  printTable('Milliseconds on the CPU, with a pane of 1280x720', header, rows);
  await sources.close();
}
