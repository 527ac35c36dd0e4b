import { dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import { addCheck } from '../app/checks/suite/add-check.ts';
import { filesOf } from '../app/model/checks/results.ts';
import type { reviewSchemas } from '../app/model/checks/review.ts';
import { Review } from '../app/service/review.ts';
import type { Handlers } from './gateway.ts';
import { grant } from './grants.ts';

const SUITE_FILTERS = [{ name: 'Planescope suite', extensions: ['json'] }];

export function reviewHandlers(window: BrowserWindow): Handlers<keyof typeof reviewSchemas> {
  const review = new Review();
  let lastSuite: string | undefined;
  app.once('quit', () => review.close());

  async function ask(options: OpenDialogOptions): Promise<{ path: string } | undefined> {
    const [path] = (await dialog.showOpenDialog(window, options)).filePaths;
    if (path === undefined) return undefined;
    grant([path]);
    return { path };
  }

  return {
    async chooseChecks({ kind }) {
      if (kind === 'suite') {
        const suite = await ask({ title: 'Open a suite', properties: ['openFile'], filters: SUITE_FILTERS });
        return suite ? { suite } : null;
      }
      const actual = await ask({ title: 'First, the folder of actual images', properties: ['openDirectory'] });
      if (!actual) return null;
      const baseline = await ask({
        title: 'Now the folder of baselines',
        defaultPath: dirname(actual.path),
        properties: ['openDirectory', 'createDirectory'],
      });
      return baseline ? { actual, baseline } : null;
    },
    async listChecks({ target }) {
      const checks = await review.list(target);
      grant(checks.flatMap(filesOf));
      if ('suite' in target) lastSuite = target.suite.path;
      return checks;
    },
    runCheck: ({ name }, signal) => review.run(name, signal),
    approveCheck: ({ name, prune }) => review.approve(name, prune),
    undoApproval: () => review.undo(),
    async saveCheck({ name, comparison }) {
      // A file that exists is added to, so the dialog need not ask about replacing it.
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: 'Add the check to a suite',
        buttonLabel: 'Add',
        filters: SUITE_FILTERS,
        defaultPath: lastSuite ?? join(dirname(comparison.reference.source.path), 'suite.json'),
      });
      if (canceled) return null;
      const path = /\.json$/i.test(filePath) ? filePath : `${filePath}.json`;
      await addCheck(path, name, comparison);
      grant([path]);
      lastSuite = path;
      return path;
    },
  };
}
