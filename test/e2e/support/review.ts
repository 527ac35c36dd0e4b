// Reads the verdict and the list of checks.
import type { Page } from 'playwright-core';

export function reviewer(page: Page) {
  const text = async (name: string) =>
    (await page.getByRole('status', { name, exact: true }).allTextContents()).join().trim();
  const items = (name: string) => page.getByRole('list', { name, exact: true }).getByRole('listitem');
  return {
    items,
    verdict: () => text('Verdict'),
    tally: () => text('Tally'),
    reasons: () => items('Reasons').allTextContents(),
    /** Each as `name: gist`, in the order shown. */
    checks: () =>
      items('Checks').evaluateAll((rows) =>
        rows.map((row) => `${row.querySelector('b').textContent}: ${row.querySelector('.gist').textContent}`),
      ),
    shown: async () => (await page.locator('.check-card h3').allTextContents()).join(),
  };
}
