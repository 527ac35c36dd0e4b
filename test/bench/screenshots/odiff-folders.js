// node odiff-folders.js ACTUAL BASELINE DIFFS SERVERS   Checks two folders as a user of odiff would; prints the failures.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ODiffServer } from 'odiff-bin';

const [actual, baseline, diffs, servers] = process.argv.slice(2);
const waiting = await readdir(actual);
let failed = 0;

async function serve() {
  const server = new ODiffServer();
  for (let name = waiting.pop(); name; name = waiting.pop()) {
    const paths = [join(baseline, name), join(actual, name)];
    const [before, after] = await Promise.all(paths.map((path) => readFile(path)));
    if (before.equals(after)) continue;
    const { match } = await server.compare(...paths, join(diffs, name), { threshold: 0 });
    if (!match) failed++;
  }
  server.stop();
}

await Promise.all(Array.from({ length: Number(servers) }, serve));
// The client keeps a five-second timer running after its last answer, which is no part of the work.
process.stdout.write(`${failed}\n`, () => process.exit());
