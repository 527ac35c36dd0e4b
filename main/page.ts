import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { app, protocol, session } from 'electron';
import { packagePath } from '../app/system/package.ts';

const SCHEME = 'planescope';
const ORIGIN = `${SCHEME}://app/`;
export const PAGE_URL = `${ORIGIN}index.html`;

// Inline styles are the component library's. With no address to send anything to, they cannot leak.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

async function serve(request: Request): Promise<Response> {
  // The parser has already resolved dot segments, and nothing is percent-decoded, so no path leaves the folder.
  const { pathname } = new URL(request.url);
  const type = MEDIA_TYPES[extname(pathname)];
  const body = type && (await readFile(packagePath('out/renderer', pathname)).catch(() => undefined));
  if (!type || !body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { 'content-type': type, 'content-security-policy': CONTENT_SECURITY_POLICY } });
}

/** Pictures are copied through the web's clipboard, because Electron's own changed shape after version 41. */
function isAllowed(permission: string): boolean {
  return permission === 'clipboard-sanitized-write' || permission === 'clipboard-read';
}

function confineSession(): void {
  const { defaultSession } = session;
  protocol.handle(SCHEME, serve);
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: ![ORIGIN, 'blob:', 'devtools:'].some((start) => url.startsWith(start)) }),
  );
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  defaultSession.on('will-download', (event) => event.preventDefault());
  // The spelling checker would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}

/** Serves the bundled page and shuts every other way in or out. Call before the app is ready. */
export function servePageOnly(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  });
  app.once('ready', confineSession);
}
