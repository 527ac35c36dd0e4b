// Plain JavaScript, because it installs the npm packages, among them tsx, which runs the rest of set-up.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, statSync } from 'node:fs';

/** @param {string} command @param {string[]} args @returns {void} */
function run(command, args) {
  const { status } = spawnSync(command, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** @returns {boolean} */
function packagesAreCurrent() {
  if (!existsSync('node_modules/tsx')) return false;
  // A linked folder belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync('node_modules').isSymbolicLink()) return true;
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  return installed !== undefined && installed.mtimeMs >= statSync('package-lock.json').mtimeMs;
}

if (!packagesAreCurrent()) {
  console.log('Installing npm packages.');
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
}
run(process.execPath, ['--import', 'tsx', 'scripts/setup/main.ts', ...process.argv.slice(2)]);
