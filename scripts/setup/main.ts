import { parseArgs } from 'node:util';
import { electronExecutable } from '../../app/launch/electron.ts';
import { run, script } from '../shell.ts';
import { buildAddon } from './addon.ts';
import { makeIfStale, type Product } from './stale.ts';
import { installSystemPackages, type Purpose } from './system.ts';

const bundles: Product = {
  name: 'bundles',
  inputs: ['{app,main,renderer}/**', 'package*.json', 'tsconfig*.json', '*vite.config.ts'],
  outputs: ['out/main/index.js', 'dist/cli.cjs', 'dist/types/index.d.ts'],
  make: () => run('npm', 'run', '--silent', 'build'),
};

const { values } = parseArgs({ options: { tests: { type: 'boolean' }, 'no-window': { type: 'boolean' } } });
const purposes: Purpose[] = ['build'];
if (!values['no-window']) purposes.push('window');
if (values.tests) purposes.push('tests');

await script('Set-up', async () => {
  installSystemPackages(purposes);
  await buildAddon();
  await makeIfStale(bundles);
  if (purposes.includes('window')) await electronExecutable(console.log);
});
