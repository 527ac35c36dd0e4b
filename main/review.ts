import { dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import { addCheck } from '../app/checks/suite/add-check.ts';
import { Review } from '../app/checks/suite/review.ts';
import { filesOf } from '../app/model/checks/results.ts';
import type { reviewSchemas } from '../app/model/checks/review.ts';
import type { Handlers } from './gateway.ts';
import { grant } from './grants.ts';

export function reviewHandlers(window: BrowserWindow): Handlers<keyof typeof reviewSchemas> {
  const review = new Review();
  let lastSuite: string | undefined;
  app.once('quit', () => review.close());
  return {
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
        filters: [{ name: 'Planescope suite', extensions: ['json'] }],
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
