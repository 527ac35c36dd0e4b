// Getting Electron, with its real installer, from a mirror and through a proxy that both run here.
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { writeFiles } from './support.ts';

const at = scratchFolder();
const manifest = JSON.parse(readFileSync('node_modules/electron/package.json', 'utf8'));

const mirror = createServer(({ url }, response) =>
  url.startsWith('/good/') ? response.end(readFileSync(at('electron.zip'))) : response.writeHead(404).end(),
);
const portOf = (server: Server) => (server.address() as AddressInfo).port;
const host = (server: Server) => `127.0.0.1:${portOf(server)}`;

let tunnels: string[];
const proxy = createServer().on('connect', ({ url, headers }, client) => {
  tunnels.push(url);
  if (headers['proxy-authorization']) return client.end('HTTP/1.1 407 Wrong password\r\n\r\n');
  const target = connect(portOf(mirror), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
  for (const socket of [client, target]) socket.on('error', () => socket.destroy());
  client.pipe(target).pipe(client);
});

beforeAll(async () => {
  writeFiles(at(), { electron: 'the executable' });
  execFileSync('cmake', ['-E', 'tar', 'cf', 'electron.zip', '--format=zip', 'electron'], { cwd: at() });
  for (const server of [mirror, proxy]) await once(server.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(() => {
  tunnels = [];
});
afterAll(() => {
  for (const server of [mirror, proxy]) server.close();
});

/** A project with this version of the `electron` package, or none. Its path holds no micromamba. */
function project(version?: string) {
  const cwd = mkdtempSync(at('project-'));
  for (const part of ['app/launch', 'app/model']) cpSync(part, join(cwd, part), { recursive: true });
  writeFiles(cwd, {
    'package.json': '{ "type": "module" }',
    'main.ts': `import { electronExecutable } from './app/launch/electron.ts';
      import { problemOf } from './app/model/errors.ts';
      console.log(JSON.stringify(await electronExecutable().then((path) => ({ path }), problemOf)));`,
  });
  mkdirSync(join(cwd, 'node_modules'));
  for (const name of ['tsx', 'zod', '@electron', '@electron-internal']) {
    symlinkSync(resolve('node_modules', name), join(cwd, 'node_modules', name));
  }
  if (version) {
    const checksum = createHash('sha256')
      .update(readFileSync(at('electron.zip')))
      .digest('hex');
    writeFiles(join(cwd, 'node_modules/electron'), {
      'package.json': JSON.stringify({ ...manifest, version }),
      'install.js': readFileSync('node_modules/electron/install.js', 'utf8'),
      'checksums.json': JSON.stringify({ [`electron-v${version}-linux-${process.arch}.zip`]: checksum }),
    });
  }
  return async (variables = {}) => {
    const env = { PATH: cwd, HOME: cwd, ELECTRON_MIRROR: `http://${host(mirror)}/good/`, ...variables };
    const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'main.ts'], { cwd, env });
    return JSON.parse(stdout);
  };
}

test.each([
  ['HTTP_PROXY', 'http://'],
  ['http_proxy', ''],
  ['npm_config_proxy', 'http://'],
])('downloads through the proxy in %s, and only once', async (name, scheme) => {
  const find = project('45.0.0');
  const variables = { [name]: scheme + host(proxy) };
  const { path } = await find(variables);
  expect(readFileSync(path, 'utf8')).toBe('the executable');
  expect(await find({ ELECTRON_MIRROR: `http://${host(mirror)}/absent/` })).toEqual({ path });
  expect(tunnels).toEqual([host(mirror)]);
});

test('goes round the proxy for a host in NO_PROXY', async () => {
  const found = await project('41.0.0')({ HTTP_PROXY: `http://${host(proxy)}`, NO_PROXY: '127.0.0.1' });
  expect(found.path).toMatch(/electron\/dist\/electron$/);
  expect(tunnels).toEqual([]);
});

test("says that the proxy in HTTPS_PROXY refused, and keeps the proxy's password to itself", async () => {
  const { code, text } = await project('45.0.0')({
    ELECTRON_MIRROR: `https://${host(mirror)}/good/`,
    HTTPS_PROXY: `http://me:secret@${host(proxy)}`,
  });
  expect(code).toBe('no-electron');
  expect(text).toMatch(/Proxy response \(407\)/);
  expect(text).not.toContain('secret');
});

test('says why each way failed', async () => {
  const find = project('45.0.0');
  const absent = await find({ ELECTRON_MIRROR: `http://${host(mirror)}/absent/` });
  expect(absent.text).toMatch(/own download failed \(Response code 404.*absent.*micromamba is not on the path/);

  const dropping = createServer().on('connection', (socket) => socket.once('data', () => socket.resetAndDestroy()));
  await once(dropping.listen(0, '127.0.0.1'), 'listening');
  const dropped = await find({ ELECTRON_MIRROR: `http://${host(dropping)}/` });
  expect(dropped.text).toContain(`${host(dropping)}: read ECONNRESET`);
  dropping.close();
});

test.each([undefined, '40.9.1'])('says what to install where the project has Electron %s', async (version) => {
  const { code, text } = await project(version)();
  expect(code).toBe('no-electron');
  expect(text).toContain(`41 or later, but this project has ${version ?? 'none'}. Run \`npm install -D electron`);
});

test('needs no package for an Electron that was unpacked by hand', async () => {
  expect(await project()({ ELECTRON_OVERRIDE_DIST_PATH: at() })).toEqual({ path: at('electron') });
});
