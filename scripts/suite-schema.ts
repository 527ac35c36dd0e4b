// npx tsx scripts/suite-schema.ts   Publishes the suite's schema again, after a change to it or to a step.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { suiteJsonSchema } from '../app/model/checks/suite.ts';

const path = 'docs/suite.schema.json';
writeFileSync(path, JSON.stringify(suiteJsonSchema()));
execFileSync('npx', ['biome', 'format', '--write', path]);
