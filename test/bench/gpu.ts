// Device time of the CUDA kernels beside NPP's and a copy's. docs/performance-gpu.md gives the method.
import { cudaStatus } from '../../app/index.ts';
import { messageOf } from '../../app/model/errors.ts';
import { formatSize } from '../../app/model/geometry.ts';
import { casesAt } from './gpu/cases.ts';
import { measure } from './gpu/rig.ts';
import { loadNpp } from './peers/npp.ts';

// biome-ignore format: a table
const SIZES = [[256, 256], [1920, 1080], [3840, 2160], [4001, 2251], [7680, 4320]];

function printRow(name: string, figures: string[], note = ''): void {
  console.log(`${name.padEnd(56)}${figures.map((figure) => figure.padStart(12)).join('')}  ${note}`.trimEnd());
}

function printSummary(name: string, rows): void {
  const gains = rows.filter((row) => row.npp).map((row) => row.npp / row.ours);
  const mean = Math.exp(gains.reduce((sum, gain) => sum + Math.log(gain), 0) / gains.length);
  const versusNpp = `${mean.toFixed(2)}x NPP (geometric mean), at least ${Math.min(...gains).toFixed(2)}x; `;
  const versusCopy = Math.max(...rows.map((row) => row.ours / row.copy));
  console.log(`== ${name}: ${gains.length ? versusNpp : ''}at most ${versusCopy.toFixed(2)}x the copy's time\n`);
}

/** Prints the cases whose names match, such as `3840x2160 resize u8`. False if any result disagreed with NPP's. */
export async function benchGpu(only = /./): Promise<boolean> {
  const status = await cudaStatus();
  if (status.backend !== 'cuda') {
    console.log(`The GPU benchmark is skipped. ${status.reason}.`);
    return true;
  }
  const npp = loadNpp();
  printRow(`${status.device}, NPP ${npp.version}`, ['ours us', 'NPP us', 'copy us', 'NPP / ours', 'ours / copy']);
  let agreed = true;
  for (const [width, height] of SIZES) {
    const label = (group: string): string => `${formatSize({ width, height })} ${group}`;
    const cases = casesAt(npp, { width, height }).filter(({ group, name }) => only.test(`${label(group)} ${name}`));
    for (const group of new Set(cases.map((one) => one.group))) {
      const rows = [];
      for (const { name, prepare } of cases.filter((one) => one.group === group)) {
        try {
          const { ours, npp: theirs, copy, disagreement } = await measure(npp, status, prepare);
          rows.push({ ours, npp: theirs, copy });
          const figures = [ours, theirs, copy, theirs / ours, ours / copy];
          const shown = figures.map((figure, column) => (figure ? figure.toFixed(column < 3 ? 1 : 2) : '-'));
          printRow(`${label(group)} ${name}`, shown, disagreement ? `DISAGREES: ${disagreement}` : '');
          agreed &&= !disagreement;
        } catch (error) {
          printRow(`${label(group)} ${name}`, [], `FAILED: ${messageOf(error)}`);
          agreed = false;
        }
      }
      if (rows.length > 0) printSummary(label(group), rows);
    }
  }
  return agreed;
}
