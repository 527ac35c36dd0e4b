import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { codecs } from '../../app/formats/codecs.ts';
import { approve, check, compare, evaluate, open, readSamples } from '../../app/index.ts';
import { channelNames } from '../../app/model/image.ts';
import { trees } from '../checks/support.ts';
import { planescope } from '../support/cli.ts';
import { scratchFolder } from '../support/files.ts';

const at = (name: string) => resolve('test/fixtures/layers', name);
const caseAt = (name: string) => resolve('test/fixtures/cases', name);
const scratch = scratchFolder();
const tree = trees();
const floats = (name: string) => [...new Float32Array(new Uint8Array(readFileSync(at(name))).buffer)];
const samples = async (image, channel?) => [...(await readSamples(image, channel))];
const layerNames = (image) => image.file.layers.map(({ name }) => name);

/** What make-exr.cpp writes into a channel of this name. */
function written(name: string) {
  const seed = Buffer.from(name).reduce((sum, letter) => sum + letter, 0);
  return Array.from({ length: 40 * 18 }, (_, i) => ((seed + 3 * (i % 40) + 7 * Math.floor(i / 40)) % 64) / 64);
}

describe('the layers of OpenEXR', () => {
  test.each(['render.exr', 'render-zips.exr', 'render-piz.exr'])('%s has its samples in each layer', async (name) => {
    const main = await open(at(name));
    expect(main.file.layers.map(({ name, channels }) => `${name} ${channels}`)).toEqual([
      'ViewLayer.Combined r,g,b,a',
      'ViewLayer.AO r,g,b',
      'ViewLayer.Depth Z',
      'ViewLayer.Normal X,Y,Z',
    ]);
    expect(main.meaning.model).toBe('rgb');
    for (const { name: layer, channels } of main.file.layers) {
      const image = await open(at(name), { layer });
      for (const channel of channels)
        expect(await samples(image, channel)).toEqual(written(`${layer}.${channel.toUpperCase()}`));
    }
  });

  test('a prefixed layer is R, G, B, A', async () => {
    const image = await open(caseAt('meaning/red-layer.exr'));
    expect([image.file.layer, channelNames(image)]).toEqual(['View', ['r', 'g', 'b', 'a']]);
    expect((await samples(image)).slice(0, 4)).toEqual([1, 0, 0, 1]);
  });

  test('what lies beside RGB has layers of its own, each of its own type', async () => {
    expect(layerNames(await open(at('rgb-id.exr')))).toEqual(['main', 'Z', 'id']);
    expect((await open(at('rgb-id.exr'))).planes[0].type).toBe('f32');
    expect(await samples(await open(at('rgb-id.exr'), { layer: 'id' }))).toEqual(written('id').map((v) => 64 * v));
    expect((await open(caseAt('meaning/rgbz.exr'), { layer: 'z' })).meaning.kind).toBe('scalar');
    const run = planescope(['convert', caseAt('meaning/rgbz.exr'), '--to', 'rgb24', '-o', scratch('rgbz.png')]);
    expect([run.status, run.stdout + run.stderr]).toEqual([0, expect.stringMatching(/also has Z\..*--layer Z/)]);
  });

  test("luminance and chroma give the colours of OpenEXR's RGBA interface, and stay to be had", async () => {
    expect(await samples(await open(at('chroma.exr')))).toEqual(floats('chroma.f32'));
    expect(channelNames(await open(at('chroma.exr'), { layer: 'luminance-chroma' }))).toEqual(['y', 'RY', 'BY']);
    expect((await open(caseAt('meaning/luminance-chroma.exr'))).meaning.model).toBe('rgb');
    planescope(['convert', at('chroma.exr'), '-o', scratch('chroma.exr')]);
    expect((await compare(scratch('chroma.exr'), at('chroma.exr'))).reasons).toEqual([]);
  });

  test('mip and rip levels are layers', async () => {
    expect(layerNames(await open(at('mips.exr')))).toEqual(['main', 'mip1', 'mip2', 'mip3', 'mip4', 'mip5', 'mip6']);
    expect(await samples(await open(at('mips.exr'), { layer: 'mip2' }), 'g')).toEqual(floats('mip2.f32'));
    expect(await samples(await open(at('rips.exr'), { layer: 'rip1x2' }), 'g')).toEqual(floats('rip1x2.f32'));
  });

  test('parts are layers and frames, and the colours come first', async () => {
    const image = await open(at('parts.exr'));
    expect(layerNames(image)).toEqual(['beauty', 'depth']);
    expect(await samples(image, 'g')).toEqual(written('G'));
    expect(await samples(await open(at('parts.exr'), { frame: 0 }))).toEqual(written('Z'));
    expect(await samples(await open(at('parts.exr'), { frame: 1 }), 'r')).toEqual(written('R'));
  });

  test("a step finds a channel by the file's name for it, in any layer", async () => {
    for (const name of ['ViewLayer.Combined.G', 'ViewLayer.AO.R']) {
      const plane = await evaluate({ source: { path: at('render.exr') }, steps: [{ op: 'plane', name }] });
      expect(await samples(plane)).toEqual(written(name));
    }
    planescope(['convert', at('render.exr'), '--plane', 'ViewLayer.Depth.Z', '-o', scratch('z.npy')]);
    expect(await samples(await open(scratch('z.npy')))).toEqual(written('ViewLayer.Depth.Z'));
  });

  test('a copy keeps every layer', async () => {
    planescope(['convert', at('render.exr'), '-o', scratch('copy.exr')]);
    expect(await compare(scratch('copy.exr'), at('render.exr'))).toMatchObject({ pass: true, layers: { length: 4 } });
  });

  test('a layer that is not there is refused, with those that are', async () => {
    await expect(open(at('render.exr'), { layer: 'Diffuse' })).rejects.toThrow(
      /no layer Diffuse; it has ViewLayer\.Comb/,
    );
    expect((await open(at('render.exr'), { layer: 'normal' })).file.layer).toBe('ViewLayer.Normal');
    expect(planescope(['info', at('rgb.exr'), '--json']).json.layers).toEqual([]);
  });

  test.each([41, 48, 80, 39])('PIZ chunks of 40 pixels a row are refused as %i', async (width) => {
    const bytes = readFileSync(at('render-piz.exr'));
    bytes.writeInt32LE(width - 1, bytes.indexOf('dataWindow\0box2i\0') + 17 + 4 + 8);
    writeFileSync(scratch(`wide${width}.exr`), bytes);
    await expect(open(scratch(`wide${width}.exr`))).rejects.toMatchObject({ code: 'damaged-file' });
  });
});

describe('a comparison of layers', () => {
  const [changed, render] = [at('render-normal.exr'), at('render.exr')];

  test('holds a layer that is no picture to the other limits, under a perceptual threshold', async () => {
    const verdict = await compare(changed, render, { tolerance: { perceptual: 0.1 } });
    expect(verdict).toMatchObject({ pass: false, layer: 'ViewLayer.Normal' });
    expect(verdict.reasons.at(-1)).toContain('holds no colours');
    expect((await compare(changed, render, { tolerance: { perceptual: 0.1, maxAbs: 1 } })).pass).toBe(true);
  });

  test('covers them all, is about the one that differs, and does not decompress for each', async () => {
    const decode = vi.spyOn(codecs, 'decodeExr');
    const verdict = await compare(changed, render);
    expect(decode).toHaveBeenCalledTimes(4);
    decode.mockRestore();
    expect(verdict).toMatchObject({ pass: false, layer: 'ViewLayer.Normal', regions: [{ x: 5, y: 3, pixels: 1 }] });
    expect(verdict.reasons).toEqual(['Layer ViewLayer.Normal: Y: 1 of 720 samples differs, by up to 1 at 5,3.']);
    expect(verdict.layers.map(({ pass }) => pass)).toEqual([true, true, true, false]);
  });

  test('fails on a layer that only one has, and on mip levels', async () => {
    expect((await compare(at('rgb-id.exr'), at('rgb.exr'))).reasons).toEqual([
      'The set of layers differs: only the actual file has the layers Z and id.',
    ]);
    const mips = await compare(caseAt('unread/mips-grey.exr'), caseAt('unread/mips-bright.exr'), {
      roi: { x: 9, y: 9, width: 2, height: 2 },
    });
    expect([mips.pass, mips.layer]).toEqual([false, expect.stringMatching(/^mip/)]);
  });

  test('narrows to a layer or a channel that is named', async () => {
    const status = (...args) => planescope(['compare', ...args]).status;
    expect(status(changed, render, '--layer', 'Combined')).toBe(0);
    expect(status(at('rgb-id.exr'), at('rgb.exr'), '--layer', 'main')).toBe(0);
    expect((await compare(changed, render, { channel: 'ViewLayer.Normal.X' })).pass).toBe(true);
    expect((await compare(changed, render, { channel: 'ViewLayer.Normal.Y' })).pass).toBe(false);
    const within = async (plane) =>
      (await compare(changed, render, { tolerance: { planes: { [plane]: { maxAbs: 1 } } } })).pass;
    expect([await within('ViewLayer.Normal.Y'), await within('ViewLayer.AO.G')]).toEqual([true, false]);
    await expect(within('Nothing.R')).rejects.toMatchObject({ code: 'no-channel' });
  });

  function suiteOf(entry) {
    const place = tree({
      'suite.json': { version: 1, checks: [{ name: 'one', actual: 'a.exr', baseline: 'b.exr', ...entry }] },
    });
    copyFileSync(changed, place('a.exr'));
    copyFileSync(render, place('b.exr'));
    return place;
  }
  const inLayer = (layer) => ({
    actual: { source: { path: 'a.exr', layer } },
    baseline: { source: { path: 'b.exr', layer } },
  });

  test('an approval of one layer never approves another', async () => {
    const place = suiteOf(inLayer('ViewLayer.AO'));
    const { refused } = await approve(place('suite.json'), { names: ['one'] });
    expect(JSON.stringify(refused)).toMatch(/would also change in the layer ViewLayer\.Normal/);
    expect(readFileSync(place('b.exr'))).toEqual(readFileSync(render));
  });

  test.each([
    ['all layers', {}],
    ['the layer that differs', inLayer('ViewLayer.Normal')],
    ['its channel', { channel: 'ViewLayer.Normal.Y' }],
    ['its region', { roi: { x: 4, y: 2, width: 3, height: 3 } }],
  ])('an approval of %s keeps every layer', async (_, entry) => {
    const place = suiteOf(entry);
    expect((await check(place('suite.json'))).failed).toEqual(['one']);
    expect(await approve(place('suite.json'))).toMatchObject({ approved: ['one'], refused: [] });
    expect((await compare(place('b.exr'), changed)).reasons).toEqual([]);
  });
});
