import { expect, test } from 'vitest';
import { createImage, resize, signedDistance, toRgb, toYcbcr } from '../../app/index.ts';
import { hasNppCall, nppCall } from '../../app/model/npp/call.ts';
import { step } from '../../app/model/steps.ts';
import { imageOf, noise } from '../support/images.ts';

const OPERATIONS = { resize, ycbcr: toYcbcr, rgb: toRgb, distance: signedDistance };
const picture = (channels, type = 'u8') => imageOf(noise(type, 64 * 64 * channels), 64, 64, { channels, padding: 8 });

async function callOf(op, options, source) {
  const result = await OPERATIONS[op](source, options);
  const call = nppCall(step(op, options), source, result);
  return { ...call, bare: call.text?.replace(/\/\*.*?\*\/|\/\/.*/g, '').replace(/\s+/g, ''), result };
}

test('a resize has its pitches, ROIs, factors and shifts filled in', async () => {
  const options = {
    filter: 'cubic',
    factor: [2, 0.5],
    shift: [0.25, -1],
    srcRoi: { x: 1, y: 2, width: 30, height: 40 },
  };
  const { bare, result } = await callOf('resize', { ...options, ignoreAlpha: true }, picture(4, 'i16'));
  expect(bare).toBe(
    `nppiResizeSqrPixel_16s_AC4R_Ctx(pSrc,NppiSize{64,64},528,NppiRect{1,2,30,40},pDst,${result.planes[0].pitch},` +
      'NppiRect{0,0,128,32},2,0.5,0.25,-1,NPPI_INTER_CUBIC,nppStreamCtx);',
  );
});

test('planes of one size take one call, and subsampled ones a call each', async () => {
  const options = { filter: 'linear', shift: [1, 0] };
  const full = await toYcbcr(picture(3), { subsampling: '444' });
  expect((await callOf('resize', options, full)).name).toBe('nppiResizeSqrPixel_8u_P3R');
  const { bare } = await callOf('resize', options, await toYcbcr(picture(3)));
  expect(bare.match(/_8u_C1R_Ctx/g)).toHaveLength(3);
  expect(bare).toMatch(/pSrc\[2\],NppiSize\{32,32\}.*,1,1,0\.5,0,NPPI_INTER_LINEAR/);
});

test('a colour conversion has a step for each plane', async () => {
  const bgr = createImage({ width: 6, height: 4, data: new Uint8Array(96), pitch: 24, channels: ['b', 'g', 'r'] });
  const { bare, result } = await callOf('ycbcr', { pitches: [16, 8, 4] }, bgr);
  expect(bare).toBe(
    'intsteps[3]={16,8,4};nppiBGRToYCbCr420_8u_C3P3R_Ctx(pSrc,24,pDst,steps,NppiSize{6,4},nppStreamCtx);',
  );
  expect((await callOf('rgb', { order: 'bgr' }, result)).bare).toContain(
    'nppiYCbCr420ToBGR_8u_P3C3R_Ctx(pSrc,steps,pDst,',
  );
});

test('a function for another layout says so, and has the step of that layout', async () => {
  const { text } = await callOf('ycbcr', { matrix: 'bt709', range: 'full' }, picture(3));
  expect(text).toContain('for BGR (four channels)');
  expect(text).toContain('/* nSrcStep */ 256,');
});

test('a distance field takes the threshold that was used', async () => {
  const mask = imageOf(new Float32Array(64 * 64).fill(0.75, 2000), 64, 64);
  expect((await callOf('distance', {}, mask)).bare).toContain('PBA_32f_C1R_Ctx(pSrc,256,0.375f,0.0f,0.0f,nullptr');
});

test.each([
  ['resize', { filter: 'bspline' }, 'refuses it'],
  ['resize', {}, 'one channel at a time'],
  ['resize', { filter: 'linear', factor: [0.5, 0.5], antialias: true }, 'never widens'],
  ['ycbcr', { matrix: 'bt2020' }, 'does not convert'],
])('%s %j has no call, and says why', async (op, options, reason) => {
  expect((await callOf(op, options, picture(3))).missing).toContain(reason);
});

test('only steps that NPP could do are offered', () => {
  expect([step('resize', {}), step('plane', { name: 'y' })].map(hasNppCall)).toEqual([true, false]);
});
