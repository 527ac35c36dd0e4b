// Device time of the CUDA kernels beside NPP's and a copy's. docs/performance-gpu.md gives the method.
import { cudaStatus } from '../../app/index.ts';
import { formatSize } from '../../app/model/geometry.ts';
import { casesAt } from './gpu/cases.ts';
import { measure } from './gpu/rig.ts';
import { loadNpp } from './peers/npp.ts';
import { fail, printTable, skip, times } from './report.ts';
import { geometricMean } from './timing.ts';

// biome-ignore format: a table
const SIZES = [[256, 256], [1920, 1080], [3840, 2160], [4001, 2251], [7680, 4320]];
const HEADER = ['Case', 'Ours, us', 'NPP, us', 'Copy, us', 'NPP / ours', 'Ours / copy'];

function printGroup(title: string, results): void {
  const rows = results.map(({ name, ours, npp, copy }) => [name, ours, npp, copy, times(npp, ours), times(ours, copy)]);
  const gains = results.filter(({ npp }) => npp).map(({ npp, ours }) => npp / ours);
  const costs = results.map(({ ours, copy }) => ours / copy);
  const summary = (name: string, gain: number, cost: number): string[] => {
    return [name, '', '', '', times(gains.length > 0 ? gain : undefined, 1), times(cost, 1)];
  };
  printTable(title, HEADER, [
    ...rows,
    summary('geometric mean', geometricMean(gains), geometricMean(costs)),
    summary('worst', Math.min(...gains), Math.max(...costs)),
  ]);
}

/** Runs the cases whose names match, such as `3840x2160 resize u8`. */
export async function benchGpu(only = /./): Promise<void> {
  const status = await cudaStatus();
  if (status.backend !== 'cuda') return skip('gpu', status.reason);
  const npp = loadNpp();
  console.log(`${status.device}, NPP ${npp.version}\n`);
  for (const [width, height] of SIZES) {
    const titleOf = (group: string): string => `${formatSize({ width, height })} ${group}`;
    const cases = casesAt(npp, { width, height }).filter(({ group, name }) => only.test(`${titleOf(group)} ${name}`));
    for (const group of new Set(cases.map((one) => one.group))) {
      const results = [];
      for (const { name, prepare } of cases.filter((one) => one.group === group)) {
        const result = await measure(npp, status, prepare);
        if (result.disagreement) fail(`${titleOf(group)} ${name}: ${result.disagreement}`);
        results.push({ name, ...result });
      }
      printGroup(titleOf(group), results);
    }
  }
}
