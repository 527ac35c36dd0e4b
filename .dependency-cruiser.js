// Which folder may import which. Imports of types and dynamic imports count. `npm run lint:layers` checks them.
import swc from '@swc/core';

/** @import { IForbiddenRuleType } from 'dependency-cruiser' */
/** @typedef {(string | string[])[]} Order From the bottom up. Those of one group may not import each other. */

/** @type {Order} */
const APP = [
  'model',
  'system',
  'runtime',
  'steps',
  'formats',
  'sources',
  'engine',
  'explain',
  'checks',
  'service',
  'launch',
  'cli',
  'index.ts',
];
const FEATURES = ['panes', 'inspector', 'files', 'review', 'sheets', 'timeline'];
/** @type {Order} */
const RENDERER = ['styles', 'ui', 'host', 'state', 'parts', FEATURES, 'shell', 'main.tsx'];

/** @param {string} root @param {string[]} names */
const within = (root, names) => names.map((name) => `^${root}/${name}(/|$)`);
/** A package's path is its bare name where it was not resolved. @param {string[]} names */
const packages = (...names) => `(^|node_modules/)(${names.join('|')})(/|$)`;

/** @param {string} root @param {Order} order @returns {IForbiddenRuleType[]} */
function orderRules(root, order) {
  const listed = order.map((group) => [group].flat().join(' | ')).join(' < ');
  const layers = order.flatMap((group, place) =>
    [group].flat().map((name) => {
      const below = order.slice(0, place).flat();
      return {
        name: 'layer-order',
        comment: `A folder of ${root}/ imports only those before it: ${listed}.`,
        from: { path: within(root, [name]) },
        to: { path: `^${root}/`, pathNot: within(root, [name, ...below]) },
      };
    }),
  );
  const unplaced = {
    name: 'no-layer',
    comment: 'Give this folder its place in .dependency-cruiser.js.',
    from: { path: `^${root}/`, pathNot: within(root, order.flat()) },
    to: {},
  };
  return [...layers, unplaced];
}

/** @param {string} root @param {string[]} allowed @returns {IForbiddenRuleType} */
function reachRule(root, ...allowed) {
  const folders = [root, ...allowed];
  return {
    name: 'out-of-reach',
    comment: `Of the project, ${root}/ imports only ${folders.join('/ and ')}/.`,
    from: { path: `^${root}/` },
    to: { dependencyTypes: ['local'], pathNot: [...folders.map((folder) => `^${folder}/`), '^package\\.json$'] },
  };
}

/** @type {IForbiddenRuleType[]} */
const RULES = [
  ...orderRules('app', APP),
  ...orderRules('renderer', RENDERER),
  reachRule('app'),
  reachRule('main', 'app'),
  reachRule('renderer', 'app/model', 'assets'),
  {
    name: 'no-node',
    comment: 'The page, and the model that it imports, run without Node.js.',
    from: { path: '^(app/model|renderer)/' },
    to: { dependencyTypes: ['core'] },
  },
  {
    name: 'no-electron',
    comment: 'Only main/ knows Electron.',
    from: { path: '^(app|renderer)/' },
    to: { path: packages('electron') },
  },
  {
    name: 'no-react',
    comment: 'Only renderer/ knows React.',
    from: { path: '^(app|main)/' },
    to: { path: packages('react', 'react-dom', 'zustand') },
  },
  {
    name: 'folder-cycle',
    comment: 'Folders may not import each other, even for types. A subfolder counts as a part of its folder.',
    scope: 'folder',
    from: {},
    to: { circular: true },
  },
  {
    name: 'not-found',
    comment: 'An import that cannot be followed would escape the other rules.',
    from: {},
    to: { couldNotResolve: true, path: '^\\.' },
  },
];

// dependency-cruiser cannot use TypeScript 7's parser, and does not tell swc's which files hold JSX.
const { parseFileSync } = swc;
swc.parseFileSync = (path, options) => parseFileSync(path, { ...options, tsx: path.endsWith('.tsx') });

export default {
  forbidden: RULES.map((rule) => ({ ...rule, severity: 'error' })),
  options: { parser: 'swc', doNotFollow: { path: 'node_modules' } },
};
