import { describe, expect, test } from 'vitest';
import { createImage, readSamples, resize, sampleTexture, UserError } from '../../app/index.ts';
import { wholeOf } from '../../app/model/geometry.ts';
import { planResize } from '../../app/model/resize-plan.ts';
import { step } from '../../app/model/steps.ts';
import { onEachBackend } from '../support/backends.ts';
import { imageOf, noise, worstError } from '../support/images.ts';
import { imageFrom, recordedCalls, rectFrom, samplesOf, sizeOf } from '../support/npp.ts';

const calls = recordedCalls('resize', 'resize-edges');
const accepted = calls.filter(({ status }) => status === 0);
const filterOf = (call) => call.filter ?? 'lanczos-advanced';
const describeCall = ({ src, dst, ...settings }) => JSON.stringify(settings);

function replay(call, backend) {
  const planar = call.layout?.startsWith('P');
  return resize(imageFrom(call.src, planar), {
    filter: filterOf(call),
    factor: call.factor,
    shift: call.shift,
    size: sizeOf(call.dst, planar),
    srcRoi: call.srcRoi && rectFrom(call.srcRoi),
    dstRoi: call.dstRoi && rectFrom(call.dstRoi),
    fill: call.fill,
    ignoreAlpha: call.layout === 'AC4',
    match: 'npp',
    backend,
  });
}

// Only the order of float32 additions differs from NPP's, which can tip a rounding but nothing more.
function toleranceOf(call) {
  if (call.filter === 'nearest' || call.ties) return 0;
  return call.type?.endsWith('f') ? 1e-6 : 1;
}

onEachBackend('nppiResizeSqrPixel', (backend) => {
  test.each([...new Set(accepted.map(filterOf))])('%s matches every recorded call', async (filter) => {
    let [samples, differing] = [0, 0];
    for (const call of accepted.filter((candidate) => filterOf(candidate) === filter)) {
      const actual = await samplesOf(await replay(call, backend));
      expect(worstError(actual, call.dst.data), describeCall(call)).toBeLessThanOrEqual(toleranceOf(call));
      if (call.type?.endsWith('f')) continue;
      samples += actual.length;
      differing += actual.filter((value, index) => value !== call.dst.data[index]).length;
    }
    expect(differing / samples).toBeLessThan(0.005);
  });

  test('nearest picks the same samples as NPP along sides of up to 7680', async () => {
    for (const call of recordedCalls('resize-nearest')) {
      const along = (ours, other) => (call.axis === 'x' ? [ours, other] : [other, ours]);
      const roi = ([start, length]) => rectFrom([...along(start, 0), ...along(length, 2)]);
      const [width, height] = along(call.size, 2);
      const data = Uint16Array.from({ length: width * height }, (_, i) => (call.axis === 'x' ? i % width : i >> 1));
      const { x, y, ...size } = roi([0, call.targetSize]);
      const result = await resize(createImage({ width, height, data }), {
        filter: 'nearest',
        factor: along(call.factor, 1),
        shift: along(call.shift, 0),
        size,
        srcRoi: roi(call.srcRoi),
        dstRoi: roi(call.dstRoi),
        fill: 65535,
        match: 'npp',
        backend,
      });
      const line = (await readSamples(result)).filter((_, i) => (call.axis === 'x' ? i < size.width : i % 2 === 0));
      const expected = new Uint16Array(call.targetSize).fill(65535);
      expected[call.firstWritten] = call.firstIndex;
      call.advances.data.forEach((advance, i) => {
        expected[call.firstWritten + i + 1] = expected[call.firstWritten + i] + advance;
      });
      expect(worstError(line, expected)).toBe(0);
    }
  });

  test('tex2D matches every recorded fetch', async () => {
    for (const call of recordedCalls('texture', 'texture-weights')) {
      const result = await sampleTexture(imageFrom(call.src), { shift: call.shift, centre: call.centre > 0, backend });
      expect(worstError(await readSamples(result), call.dst.data), describeCall(call)).toBeLessThan(2e-7);
    }
  });
});

describe("NPP's resize geometry", () => {
  test('the written rectangle is exact for every recorded geometry', () => {
    const cases = recordedCalls('resize-written');
    const wrong = cases.filter(([filter, kind, layout, [width, height], size, factor, shift, from, to, written]) => {
      const channels = ['r', 'g', 'b', 'a'].slice(0, layout.startsWith('P') ? 1 : Number(layout.at(-1)));
      const type = { '8u': 'u8', '16u': 'u16', '16s': 'i16', '32f': 'f32', '64f': 'f64' }[kind];
      const planes = [{ width, height, channels, type, subsampling: [1, 1] }];
      const options = { filter, factor, shift, size: { width: size[0], height: size[1] }, match: 'npp' };
      const rois = { srcRoi: rectFrom(from), dstRoi: rectFrom(to), ignoreAlpha: layout === 'AC4' };
      const plan = planResize({ width, height, planes, meaning: {} }, step('resize', { ...options, ...rois }));
      const { x, y, width: across, height: down } = plan.written;
      return String(across * down > 0 ? [x, y, across, down] : null) !== String(written);
    });
    expect(cases.length).toBeGreaterThan(1000);
    expect(wrong).toEqual([]);
  });

  test('a call that NPP refused is refused with its status', async () => {
    const refused = calls.filter(({ status }) => status !== 0);
    expect(refused.length).toBeGreaterThan(100);
    for (const call of refused) {
      const error = await replay(call, 'cpu').catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UserError);
      expect(error.message, describeCall(call)).toContain(`status ${call.status}`);
    }
  });

  test('super darkens the last column only when matching NPP', async () => {
    const flat = imageOf(new Uint8Array(25).fill(200), 5, 5);
    const options = { filter: 'super', factor: [0.5, 0.5] } as const;
    expect([...(await readSamples(await resize(flat, options))).slice(0, 3)]).toEqual([200, 200, 200]);
    const matched = await resize(flat, { ...options, match: 'npp' });
    expect([...(await readSamples(matched)).slice(0, 3)]).toEqual([200, 200, 100]);
  });

  test('extend writes what NPP would leave out', async () => {
    const flat = imageOf(new Uint8Array(64).fill(200), 8, 8);
    const result = await resize(flat, { filter: 'cubic', shift: [3, -2], extend: true, match: 'npp' });
    expect(new Set(await readSamples(result))).toEqual(new Set([200]));
  });

  test('subsampled planes are resized as images of their own', async () => {
    const [y, cb, cr] = [noise('u8', 16 * 12, 1), noise('u8', 8 * 6, 2), noise('u8', 8 * 6, 3)];
    const planes = Object.entries({ y, cb, cr }).map(([name, data]) => ({ channels: [name], data }));
    const video = createImage({ width: 16, height: 12, planes, subsampling: '420', siting: 'left' });
    const options = { filter: 'linear', factor: [1.5, 1.5], fill: 7, match: 'npp' } as const;
    const whole = await resize(video, { ...options, shift: [3, 1] });
    const alone = await resize(imageOf(cb, 8, 6), { ...options, shift: [1.5, 0.5] });
    expect(await readSamples(whole, 'cb')).toEqual(await readSamples(alone));
  });

  test("lanczos-advanced beyond NPP's function gives the exact result, and says so", async () => {
    const image = imageOf(noise('u8', 400), 20, 20);
    for (const options of [{ shift: [0.5, 0] }, { srcRoi: { ...wholeOf(image), x: 4, width: 9 } }]) {
      const matched = await resize(image, { ...options, match: 'npp' });
      expect(await readSamples(matched)).toEqual(await readSamples(await resize(image, options)));
      expect(matched.notes).toMatchObject([{ code: 'beyond-npp' }]);
    }
  });
});
