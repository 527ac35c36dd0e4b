// npm run bench -- [SECTION[=PATTERN]...]   A pattern picks cases by name, in the sections that have many.
import { cpus, loadavg } from 'node:os';
import { threadCount } from '../../app/runtime/addon.ts';
import { fail } from './report.ts';

/** Each is a file here that exports one function. It may return false if outputs disagreed. */
const SECTIONS = [
  'cpu',
  'commands',
  'gpu',
  'backends',
  'scheduler',
  'readers',
  'screenshots',
  'light',
  'layers',
  'video',
  'layouts',
  'explanations',
  'window',
];
type Section = (only?: RegExp) => Promise<unknown>;

const asked = process.argv.slice(2).map((argument) => argument.split(/=(.*)/) as [string, string?]);
const unknown = asked.find(([name]) => !SECTIONS.includes(name));
if (unknown) {
  console.error(`There is no section ${unknown[0]}. The sections are ${SECTIONS.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus()[0]?.model}, ${threadCount} threads, Node.js ${process.versions.node}\n`);
// Peers whose threads spin while they wait suffer far more from a busy machine than Planescope does.
if (loadavg()[0] > cpus().length) console.log('The machine is busy, so these figures mean little.\n');
for (const [name, pattern] of asked.length > 0 ? asked : SECTIONS.map((name) => [name])) {
  console.log(`## ${name}\n`);
  try {
    const [section] = Object.values(await import(`./${name}.ts`)) as [Section];
    if ((await section(pattern ? new RegExp(pattern) : undefined)) === false) fail(`${name}: outputs disagree`);
  } catch (error) {
    fail(`${name}: ${error instanceof Error ? error.stack : error}`);
  }
}
