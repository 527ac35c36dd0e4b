#!/usr/bin/env node
// Runs the bundled command line through V8's code cache, which halves what a small command costs over Node itself.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'command.cjs');
const cachePath = join(__dirname, 'command.cache');
const recording = process.env.PLANESCOPE_RECORD_CODE_CACHE !== undefined;

// The bundle asks for these at its top, but few commands use them, and they take milliseconds to load.
const SLOW_MODULES = ['node:crypto', 'node:child_process'];
const requireLazily = (id: string): unknown =>
  SLOW_MODULES.includes(id) ? new Proxy({}, { get: (_, name) => require(id)[name] }) : require(id);

// V8 compiles afresh where the cache is another version's.
const script = new Script(
  `(function (require, exports, __filename) {'use strict';${readFileSync(filename, 'utf8')}\n})`,
  {
    filename,
    cachedData: recording ? undefined : readFileSync(cachePath),
  },
);
if (recording) process.on('exit', () => writeFileSync(cachePath, script.createCachedData()));
script.runInThisContext()(requireLazily, {}, filename);
