// The work that is timed. Each case is `{ group, name, prepare }`; rig.ts says what `prepare` gives.

import { normsOf } from '../../../app/engine/norms.ts';
import { createImage } from '../../../app/index.ts';
import { SAMPLE_TYPES } from '../../../app/model/samples.ts';
import { step } from '../../../app/model/steps.ts';
import type { Plane } from '../../../app/runtime/addon.ts';
import { figuresPlane, readPlane } from '../../../app/runtime/planes.ts';
import { toRgb, toYcbcr } from '../../../app/steps/colour.ts';
import { distance } from '../../../app/steps/distance.ts';
import { resize } from '../../../app/steps/resampling.ts';
import { statisticsOf } from '../../../app/steps/statistics.ts';
import { seeded } from '../../support/images.ts';
import { bytesOf, imageOf, nppLayout, viewOf } from './rig.ts';

const CHANNELS = { 1: 'y', 2: 'ya', 3: 'bgr', 4: 'bgra' };

/** Says so if two planes differ by more than `allowed` in their common rectangle. */
async function differences(compute, ours, theirs, allowed, roi?) {
  const norms = await normsOf(compute, { actual: imageOf(ours), reference: imageOf(theirs) }, { roi });
  const worst = Math.max(...norms.map(({ maxAbs, nonFinite }) => (nonFinite ? Infinity : maxAbs)));
  return worst <= allowed ? undefined : `differs by ${worst}`;
}

function resizeCase(npp, size, group, [type, channels], [filter, factor, shift = 0]) {
  const prepare = async (compute) => {
    const source = await compute.noise(size, type, CHANNELS[channels]);
    const extent = { width: Math.floor(size.width * factor), height: Math.floor(size.height * factor) };
    const hasPeer = nppLayout(source) && (filter !== 'lanczos-advanced' || nppLayout(source) === '8u_C1');
    const how = { filter, factor: [factor, factor], shift: [shift, shift], size: extent };
    const result = await resize(compute, imageOf(source), step('resize', hasPeer ? { ...how, match: 'npp' } : how));
    const theirs = compute.plane(result.planes[0]);
    return {
      bytes: bytesOf(source, theirs),
      ours: compute.replay('resample'),
      peer: hasPeer && npp.resize.bind(null, viewOf(source), viewOf(theirs), filter, factor, shift),
      disagreement: () => differences(compute, result.planes[0], theirs, type === 'f32' ? 0.01 : 1, result.written),
    };
  };
  return { group, name: `${type} C${channels} ${filter} x${factor}${shift ? ` shift ${shift}` : ''}`, prepare };
}

function resizeCases(npp, size) {
  // biome-ignore format: a table
  const [layouts, filters, others] = [
    [['u8', 1], ['u8', 3], ['u16', 4], ['f32', 1]],
    [['linear', 1, 0.3], ['linear', 0.73], ['cubic', 0.73], ['cubic', 1.5], ['lanczos', 0.5], ['lanczos', 1.5], ['super', 0.37]],
    [
      [['u8', 4], ['nearest', 0.61]], [['u8', 1], ['nearest', 0.83]], [['u8', 3], ['nearest', 1.3]],
      [['f32', 1], ['nearest', 0.57]], [['u8', 3], ['linear', 0.55]], [['u8', 4], ['linear', 0.66]],
      [['u8', 4], ['linear', 1.87]], [['u8', 3], ['linear', 0.19]],
      [['u8', 4], ['super', 0.11]], [['u16', 1], ['lanczos', 0.83]], [['i16', 3], ['cubic', 1.13]],
      [['f32', 3], ['lanczos', 1, 0.4]], [['f32', 4], ['linear', 0.44]], [['u8', 1], ['lanczos-advanced', 0.21]],
      [['u8', 3], ['lanczos-advanced', 0.67]], [['u8', 3], ['lanczos-advanced', 0.03]], [['f64', 1], ['cubic', 0.9]],
    ],
  ];
  return [
    ...layouts.flatMap((layout) => filters.map((filter) => resizeCase(npp, size, 'resize', layout, filter))),
    resizeCase(npp, size, 'resize', ['u8', 1], ['lanczos-advanced', 0.5]),
    ...others.map(([layout, filter]) => resizeCase(npp, size, 'other resize', layout, filter)),
  ];
}

function colourCases(npp, { width, height }) {
  const even = { width: width & ~1, height: height & ~1 };
  const encoding = (channels, match) => async (compute) => {
    const source = await compute.noise({ width, height }, 'u8', CHANNELS[channels]);
    const { planes } = await toYcbcr(compute, imageOf(source, 'rgb'), step('ycbcr', { match }));
    const theirs = planes.slice(0, 3).map((plane) => compute.plane(plane));
    const disagreement = async () => {
      for (const [index, plane] of theirs.entries()) {
        const roi = { x: 0, y: 0, width: even.width / (index ? 2 : 1), height: even.height / (index ? 2 : 1) };
        // NPP truncates twice where we round once.
        const found = await differences(compute, planes[index], plane, match ? 0 : 2, roi);
        if (found) return found;
      }
    };
    const peer = npp.toYcbcr.bind(null, ...[source, ...theirs].map(viewOf));
    return { bytes: bytesOf(source, ...theirs), ours: compute.replay('toYcbcr'), peer, disagreement };
  };
  const decoding = (options, allowed) => async (compute) => {
    const coded = await toYcbcr(compute, imageOf(await compute.noise(even, 'u8', 'bgr'), 'rgb'), step('ycbcr', {}));
    const [ours] = (await toRgb(compute, coded, step('rgb', { order: 'bgr', ...options }))).planes;
    const theirs = compute.plane(ours);
    return {
      bytes: bytesOf(ours, ...coded.planes),
      ours: compute.replay('toRgb'),
      peer: allowed !== undefined && npp.toBgr.bind(null, ...[theirs, ...coded.planes].map(viewOf)),
      disagreement: () => differences(compute, ours, theirs, allowed),
    };
  };
  return Object.entries({
    'BGR to 4:2:0': encoding(3),
    'BGR to 4:2:0, match npp': encoding(3, 'npp'),
    'BGRA to 4:2:0': encoding(4),
    '4:2:0 to BGR, nearest': decoding({ upsampling: 'nearest' }, 1),
    '4:2:0 to BGR, match npp': decoding({ match: 'npp' }, 0),
    '4:2:0 to BGR, bilinear': decoding({}),
  }).map(([name, prepare]) => ({ group: 'colour', name, prepare }));
}

function normsCase(npp, size, type, channels, masked = false) {
  const prepare = async (compute) => {
    const actual = await compute.noise(size, type, CHANNELS[channels]);
    const reference = await compute.noise(size, type, CHANNELS[channels]);
    const masks = masked ? [await compute.noise(size, 'u8', 'y')] : [];
    const ours = await normsOf(compute, { actual: imageOf(actual), reference: imageOf(reference) }, {}, masks[0]);
    const figures = figuresPlane(compute, channels, 3);
    const disagreement = async () => {
      const theirs = await readPlane(compute, figures);
      const expected = ['inf', 'l1', 'l2'].flatMap((norm) => ours.map(({ normRel }) => normRel[norm]));
      const wrong = expected.findIndex((value, index) => !(Math.abs(theirs[index] / value - 1) < 1e-5));
      return wrong < 0 ? undefined : `${expected[wrong]} against ${theirs[wrong]}`;
    };
    const peer = nppLayout(actual) && !masked && npp.norms.bind(null, ...[actual, reference, figures].map(viewOf));
    return { bytes: bytesOf(actual, reference, ...masks), ours: compute.replay('norms'), peer, disagreement };
  };
  return { group: 'norms', name: `${type} C${channels}${masked ? ' masked' : ''}`, prepare };
}

function statisticsCase(size, kernel, type) {
  const prepare = async (compute) => {
    const source = await compute.noise(size, type, 'y');
    await statisticsOf(compute, imageOf(source));
    return { bytes: bytesOf(source), ours: compute.replay(kernel) };
  };
  return { group: 'statistics', name: `${kernel} ${type}`, prepare };
}

/** NPP's signed transform is not exact, so ours is checked against its unsigned one, once from each side. */
async function distanceErrors(npp, compute, mask, field) {
  const [ours, theirs] = [await readPlane(compute, field), compute.plane(field)];
  for (const site of [0, 1]) {
    npp.unsignedDistance(viewOf(mask), viewOf(theirs), site);
    const exact = await readPlane(compute, theirs);
    const sign = site ? -1 : 1;
    for (let i = 0; i < exact.length; i++) {
      if (exact[i] && !(Math.abs(sign * ours[i] + 0.5 - exact[i]) < 2e-3)) return `${ours[i]} against ${exact[i]}`;
    }
  }
}

function distanceCases(npp, { width, height }) {
  // At the odd size NPP's transform faults on a misaligned address, which ends the CUDA context.
  const hasPeer = width % 2 === 0;
  const random = seeded(1);
  const waves = Array.from({ length: width }, (_, x) => Math.sin(x / 97));
  const rows = {
    blobs: (y) => {
      const wave = Math.cos(y / 61);
      return (x) => waves[x] * wave > 0.3;
    },
    'one disc': (y) => (x) => (x - width / 2) ** 2 + (y - height / 2) ** 2 < (height / 4) ** 2,
    noise: () => () => random() < 0.5,
    'sparse dots': () => () => random() < 1e-4,
    diagonal: (y) => (x) => x * height > y * width,
  };
  return Object.entries(rows).map(([name, rowAt]) => {
    let mask: Plane | undefined;
    const draw = () => {
      const data = new Uint8Array(width * height);
      for (let y = 0; y < height; y++) {
        const inside = rowAt(y);
        for (let x = 0; x < width; x++) data[y * width + x] = inside(x) ? 1 : 0;
      }
      return createImage({ width, height, data }).planes[0];
    };
    const prepare = async (compute) => {
      mask ??= draw();
      const source = await compute.converted(mask, 'f32');
      const [field] = (await distance(compute, imageOf(source, 'grey'), step('distance', { threshold: 0.5 }))).planes;
      return {
        bytes: bytesOf(source, field),
        ours: compute.replay('distance'),
        peer: hasPeer && npp.signedDistance.bind(null, viewOf(source), viewOf(compute.plane(field))),
        disagreement: () => distanceErrors(npp, compute, mask, field),
      };
    };
    return { group: 'distance', name, prepare };
  });
}

export const casesAt = (npp, size) => [
  ...colourCases(npp, size),
  ...resizeCases(npp, size),
  ...SAMPLE_TYPES.flatMap((type) => [1, 2, 3, 4].map((channels) => normsCase(npp, size, type, channels))),
  normsCase(npp, size, 'u8', 3, true),
  normsCase(npp, size, 'f32', 1, true),
  ...['range', 'statistics'].flatMap((kernel) =>
    ['u8', 'u16', 'f32'].map((type) => statisticsCase(size, kernel, type)),
  ),
  ...distanceCases(npp, size),
];
