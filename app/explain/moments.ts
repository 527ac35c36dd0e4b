/** One channel of both images at the same places. */
export interface Values {
  actual: Float64Array;
  reference: Float64Array;
}

export interface Moments {
  count: number;
  mean: { actual: number; reference: number };
  variance: { actual: number; reference: number };
  /** 0 where either side is flat. */
  correlation: number;
  meanSquaredError: number;
}

/** Over the finite pairs of all these channels together, less those that `counts` refuses. */
export function momentsOf(channels: readonly Values[], counts?: (actual: number) => boolean): Moments {
  let [count, originA, originR, sumA, sumR, squaresA, squaresR, products, errors] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (const { actual, reference } of channels) {
    for (let i = 0; i < actual.length; i++) {
      let a = actual[i] as number;
      let r = reference[i] as number;
      if (!Number.isFinite(a - r) || (counts && !counts(a))) continue;
      // Sums about the first pair keep the variance of a flat image at exactly 0.
      if (count++ === 0) [originA, originR] = [a, r];
      errors += (a - r) ** 2;
      a -= originA;
      r -= originR;
      sumA += a;
      sumR += r;
      squaresA += a * a;
      squaresR += r * r;
      products += a * r;
    }
  }
  const per = 1 / (count || 1);
  const variance = {
    actual: Math.max(squaresA - sumA * sumA * per, 0) * per,
    reference: Math.max(squaresR - sumR * sumR * per, 0) * per,
  };
  return {
    count,
    mean: { actual: originA + sumA * per, reference: originR + sumR * per },
    variance,
    correlation: ((products - sumA * sumR * per) * per) / (Math.sqrt(variance.actual * variance.reference) || Infinity),
    meanSquaredError: errors * per,
  };
}
