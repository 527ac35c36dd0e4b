import { app, dialog } from 'electron';
import { fromArguments } from '../app/launch/request.ts';
import { messageOf } from '../app/model/errors.ts';

/** The packaged `planescope` command. Electron reaches for a display only after this module ends, so it needs none. */
async function runCommandLine(): Promise<never> {
  process.argv = [process.execPath, 'planescope', ...process.argv.slice(process.argv.indexOf('--') + 1)];
  await (await import('../app/cli/main.ts')).finished;
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  // Unlike Node's, Electron's exit does not look at the code by itself.
  process.exit(process.exitCode ?? 0);
}

async function runWindow(): Promise<void> {
  const request = fromArguments(process.argv.slice(1), app.isPackaged ? 0 : 1);
  if (!app.requestSingleInstanceLock(request)) return app.quit();
  (await import('./application.ts')).startApplication(request);
}

if (app.commandLine.hasSwitch('command-line')) await runCommandLine();
await runWindow().catch((error: unknown) => {
  dialog.showErrorBox('Planescope cannot start', messageOf(error));
  app.exit(2);
});
