import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distinctly, formatEach, formatFigure, formatNumber, formatSample } from '../../app/model/figures.ts';
import { between, forAll } from '../support/properties.ts';

const finite = { noNaN: true, noDefaultInfinity: true };
/** Round numbers and their near neighbours, where rounding misleads most. */
const nearlyRound = fc
  .tuple(between(-999, 999), between(-12, 14), between(-9, 9), between(3, 16))
  .map(([lead, power, off, place]) => Number(`${lead}e${power}`) * (1 + off * 10 ** -place));
const anyValue = fc.oneof(fc.double(finite), fc.float(finite), nearlyRound, nearlyRound.map(Math.fround));
const digitsIn = (text: string) => text.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '').length;

test.each([
  [Math.fround(1.00003), '1.00003'],
  [Math.fround(0.999996), '0.999996'],
  [17825792, '17825792'],
  [123456.75, '123456.8'],
  [Math.fround(0.1), '0.1'],
  [Math.fround(0.00002), '2e-5'],
  [2 / 3, '0.66667'],
  [3.4028234663852886e38, '3.4028e38'],
  [-Infinity, '-Inf'],
  [NaN, 'NaN'],
])('%d reads %s', (value, text) => expect(formatNumber(value)).toBe(text));

test('the noise of arithmetic is dropped, unless it is all that parts two figures', () => {
  expect(formatFigure(0.1 + 0.2)).toBe('0.3');
  expect(formatEach([0.1 + 0.2, 1])).toEqual(['0.3', '1']);
  expect(formatEach([0.1 + 0.2, 0.3])).toEqual(['0.30000000000000004', '0.3']);
});

test('a number is near its value, and is short or whole only if the value is', () =>
  forAll(3000, { value: anyValue, digits: between(2, 9) }, ({ value, digits }) => {
    const text = formatNumber(value, digits);
    const read = Number(text);
    expect(Math.abs(read - value)).toBeLessThanOrEqual(Math.abs(value) * 5.001 * 10 ** -digits);
    if (digitsIn(text) < digits) expect(read === value || Math.fround(read) === value, text).toBe(true);
    if (/^-?\d+$/.test(text)) expect(read + 0).toBe(value + 0);
  }));

test('a sample reads back as itself', () =>
  forAll(2000, { value: anyValue }, ({ value }) => {
    expect(Number(formatSample(value, true)) + 0).toBe(value + 0);
    const single = Math.fround(value);
    if (Number.isFinite(single)) expect(Math.fround(Number(formatSample(single))) + 0).toBe(single + 0);
  }));

test('values that are read side by side keep their order, however close', () =>
  forAll(1000, { base: anyValue, offs: fc.array(fc.tuple(between(-9, 9), between(1, 16))) }, ({ base, offs }) => {
    const near = offs.map(([off, place]) => base * (1 + off * 10 ** -place));
    const values = [...new Set([base, ...near, ...near.map(Math.fround)])]
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
    const read = values.map(distinctly(values, 4)).map(Number);
    for (let i = 1; i < read.length; i++) expect(read[i]).toBeGreaterThan(read[i - 1]);
  }));
