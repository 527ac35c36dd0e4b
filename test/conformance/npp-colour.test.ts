import { describe, expect, test } from 'vitest';
import { createImage, readSamples, toRgb, toYcbcr } from '../../app/index.ts';
import { subsampledRect, wholeOf } from '../../app/model/geometry.ts';
import { nppCall } from '../../app/model/npp/call.ts';
import { TO_RGB, TO_YCBCR } from '../../app/model/npp/colour-families.ts';
import { step } from '../../app/model/steps.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { imageFrom, recordedCalls, sizeOf } from '../support/npp.ts';

const calls = recordedCalls('colour', 'colour-relatives');
const CODINGS = [
  [/709CSC/, 'bt709', 'limited'],
  [/709HDTV/, 'bt709', 'full'],
  [/JPEG/, 'bt601', 'full'],
  [/YUV|NV12/, 'analogue', 'full'],
  [/YCbCr/, 'bt601', 'limited'],
] as const;

/** The settings that docs/npp.md gives for a function. */
function settingsOf(name: string) {
  const [, matrix, range] = CODINGS.find(([pattern]) => pattern.test(name));
  const subsampling = name.includes('NV12') ? '420' : (name.match(/4\d\d/)?.[0] ?? '444');
  return { coding: { matrix, range, subsampling }, order: name.includes('BGR') ? 'bgr' : 'rgb' };
}

const isPlanar = (call) => call.function.endsWith('_P3R');

function channelOf({ shape, data }, index: number, planar: boolean) {
  const area = data.length / 3;
  return planar
    ? data.subarray(index * area, (index + 1) * area)
    : data.filter((_, i) => i % (shape[2] ?? 1) === index);
}

/** NPP's samples are ours inside the written rectangle, and its destination's old content outside. */
async function expectChannel(result, name: string, expected, call) {
  const { width, subsampling } = result.planes.find(({ channels }) => channels.includes(name));
  const written = subsampledRect(result.written ?? wholeOf(result), subsampling);
  const samples = await readSamples(result, name);
  const actual = samples.map((value, i) =>
    i % width < written.width && i / width < written.height ? value : call.fill,
  );
  expect(worstError(actual, expected), `${name} of ${call.function} at ${result.width}x${result.height}`).toBe(0);
}

async function encode(call, backend) {
  const { coding, order } = settingsOf(call.function);
  const source = imageFrom(call.src, isPlanar(call), order);
  const result = await toYcbcr(source, { ...coding, match: 'npp', backend });
  return { result, named: nppCall(step('ycbcr', coding), source, result).name };
}

async function decode(call, backend) {
  const { coding, order } = settingsOf(call.function);
  const names = call.planes.length === 2 ? [['y'], ['cb', 'cr']] : [['y'], ['cb'], ['cr']];
  const planes = call.planes.map(({ data }, index) => ({ data, channels: names[index] }));
  if (call.function.endsWith('C4R')) planes.push({ data: call.planes[0].data, channels: ['a'] });
  const source = createImage({ ...sizeOf(call.planes[0]), ...coding, planes });
  const result = await toRgb(source, { order, match: 'npp', backend });
  return { result, order, named: nppCall(step('rgb', { order }), source, result).name };
}

onEachBackend("NPP's colour conversions", (backend) => {
  test("every recorded conversion to Y'CbCr is matched bit for bit", async () => {
    for (const call of calls.filter(({ op }) => op === 'toPlanes')) {
      const { result } = await encode(call, backend);
      for (const [c, name] of ['y', 'cb', 'cr'].entries()) await expectChannel(result, name, call.planes[c].data, call);
    }
  });

  test('every recorded conversion to RGB is matched bit for bit', async () => {
    for (const call of calls.filter(({ op }) => op === 'fromPlanes')) {
      const { result, order } = await decode(call, backend);
      for (const [c, name] of [...order].entries()) {
        await expectChannel(result, name, channelOf(call.dst, c, isPlanar(call)), call);
      }
    }
  });
});

describe("NPP's colour functions", () => {
  test('each function that we name was recorded, and its settings lead back to it', async () => {
    const listed = [...TO_YCBCR, ...TO_RGB]
      .flatMap(({ functions }) => Object.entries(functions))
      .flatMap(([stem, layouts]) => layouts.split(' ').map((layout) => `nppi${stem}_8u_${layout}R`));
    for (const name of listed) {
      const call = calls.find((candidate) => candidate.function === name);
      expect(call, name).toBeDefined();
      expect((await (call.op === 'toPlanes' ? encode : decode)(call, 'cpu')).named).toBe(name);
    }
  });

  test.each([
    [{ matrix: 'bt2020' }, 'NPP does not convert to limited-range bt2020.'],
    [{ matrix: 'bt709', subsampling: '422' }, 'NPP converts to limited-range bt709 only at 4:2:0.'],
    [{ subsampling: '440' }, 'only at 4:4:4, 4:2:2, 4:2:0, 4:1:1.'],
    [{ depth: 10 }, 'only at 8 bits'],
    [{ siting: 'left' }, 'its siting is centre'],
  ])('%j has none', async (options, message) => {
    const image = imageOf(noise('u8', 48), 4, 4, { channels: 3 });
    await expect(toYcbcr(image, { ...options, match: 'npp' })).rejects.toThrow(message);
  });

  test('a picture smaller than a block stays unwritten', async () => {
    const result = await toYcbcr(imageOf(noise('u8', 12), 1, 4, { channels: 3 }), { match: 'npp' });
    expect(result.written.width).toBe(0);
  });

  test('without matching, analogue YUV is rounded, and so within one code above NPP', async () => {
    const image = imageOf(noise('u8', 3000), 40, 25, { channels: 3 });
    const coding = { matrix: 'analogue', range: 'full', subsampling: '444' } as const;
    const [exact, matched] = [await toYcbcr(image, coding), await toYcbcr(image, { ...coding, match: 'npp' })];
    for (const name of ['y', 'cb', 'cr']) {
      const truncated = await readSamples(matched, name);
      const excess = [...(await readSamples(exact, name))].map((value, i) => value - truncated[i]);
      expect(new Set(excess)).toEqual(new Set([0, 1]));
    }
  });
});
