import { spawn } from 'node:child_process';
import { once } from 'node:events';

export interface Display {
  name: string;
  close(): void;
}

/** A private X server, so that tests share no clipboard or focus with each other or with the desktop. */
export async function startDisplay(width: number, height: number): Promise<Display> {
  const screen = `${width}x${height}x24`;
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', screen, '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const close = (): void => {
    process.off('exit', close);
    server.kill();
  };
  process.on('exit', close);
  await once(server, 'spawn');
  const [number] = await once(server.stdout, 'data');
  return { name: `:${String(number).trim()}`, close };
}
