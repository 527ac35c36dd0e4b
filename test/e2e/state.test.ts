import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.ts';
import { openWindow, paint } from './support/scene.ts';

const scratch = scratchFolder();
const SIZE = [8, 4];
const RELEASED = join(import.meta.dirname, '../fixtures/workspaces/version-1');
const flat = (name: string, level: number) => paint(scratch(name), SIZE, () => [level, level, level]);
const levelIn = async (ui, pane: string) => (await ui.colour(pane, [1, 1], SIZE))[0];

/** Gives the function that takes the calls that the page has made since it was last used. */
async function recordCalls(page) {
  await page.evaluate(() => {
    const { postMessage } = MessagePort.prototype;
    window.calls = [];
    MessagePort.prototype.postMessage = function (message) {
      if (message?.name) window.calls.push(`${message.name} ${JSON.stringify(message.params)}`);
      postMessage.call(this, message);
    };
  });
  return (): Promise<string[]> => page.evaluate(() => window.calls.splice(0));
}

test('a changed file repeats only the queries that read it, and a changed step asks for no description', async () => {
  const files = [await flat('kept.png', 70), await flat('changed.png', 60)];
  const { page, ui } = await openWindow([...files, '--workspace', 'compare']);
  await ui.hover('actual', [1, 1], SIZE);
  await expect.poll(() => ui.reading('reference')).toContain('R 60');
  const takeCalls = await recordCalls(page);
  await flat('changed.png', 90);
  await expect.poll(() => ui.reading('reference')).toContain('R 90');
  await ui.idle();
  const calls = await takeCalls();
  expect(calls.filter((call) => call.startsWith('render'))).not.toEqual([]);
  expect(calls.filter((call) => call.includes('kept.png') && !call.includes('changed.png'))).toEqual([]);

  await ui.click('tab', 'Resize');
  await ui.idle();
  await takeCalls();
  await ui.type('Factor x', 2);
  await expect.poll(() => ui.summary('result')).toMatch(/^16×2/);
  expect((await takeCalls()).filter((call) => /^(describe|render)/.test(call))).toEqual([
    expect.stringMatching(/^render/),
  ]);
});

test('a version 1 profile and workspace behave as they did, and undo leaves the frame alone', async () => {
  mkdirSync(scratch('profile'));
  const state = JSON.parse(readFileSync(join(RELEASED, 'there-and-back.planescope'), 'utf8'));
  for (const { source } of state.document.files) {
    copyFileSync(join(RELEASED, source.path), scratch(source.path));
    source.path = scratch(source.path);
  }
  writeFileSync(scratch('profile/state.json'), JSON.stringify(state));
  const { page, ui, drop } = await openWindow([], { userData: scratch('profile') });
  expect(await ui.titles()).toEqual(['Source', 'There', 'And back', 'Lost']);
  await page.getByRole('region', { name: 'Filters by error' }).waitFor();
  await expect.poll(() => ui.field('Frame').inputValue()).toBe('2');
  await ui.type('Shift x', 0.25);
  await ui.activate('back');
  expect(await ui.field('Shift x').inputValue()).toBe('-0.25');
  await ui.type('Frame', 3);
  await ui.hover('source', [1, 1], SIZE);
  await expect.poll(() => ui.reading('source')).toContain('Y 103');
  await page.keyboard.press('Control+z');
  await ui.activate('back');
  expect([await ui.field('Shift x').inputValue(), await ui.field('Frame').inputValue()]).toEqual(['-0.5', '3']);

  await drop(join(RELEASED, 'two-filters.planescope'));
  await expect.poll(ui.titles).toEqual(['Source', 'Lanczos advanced', 'Linear', 'Difference']);
  await ui.choose('Filter', 'cubic');
  expect(await ui.titles()).toEqual(['Source', 'Cubic', 'Linear', 'Difference']);
});

test('generated editors set their steps, and a remedy is a button that does it', async () => {
  const path = scratch('ramp_8x4_yuv420p.yuv');
  writeFileSync(
    path,
    Uint8Array.from({ length: 48 }, (_, i) => (i < 32 ? 40 + 20 * (i % 8) : 128)),
  );
  const { page, ui } = await openWindow([path, '--workspace', 'compare']);
  await ui.activate('actual');
  await ui.run('Add step: To RGB');
  await ui.idle();
  // The inspector says what is assumed, and the note bar only in its absence.
  const notes = page.getByRole('region', { name: 'Notes', exact: true });
  expect(await notes.getByText('that nothing states').count()).toBe(0);
  await ui.run('Inspector');
  await notes.getByRole('button', { name: 'Assume range Full' }).click();
  await ui.run('Inspector');
  await ui.hover('actual', [1, 1], SIZE);
  await expect.poll(() => ui.reading('actual')).toBe('1, 1 R 60 G 60 B 60');
  await ui.choose('Depth', '10');
  await expect.poll(() => ui.summary('actual')).toContain('10 bits');
  await ui.click('button', 'Remove step');

  await ui.run('Add step: Flip');
  await ui.choose('Direction', 'horizontal');
  expect(await levelIn(ui, 'actual')).toBe(160);
  await ui.click('button', 'Remove step');

  await ui.run('Add step: Crop');
  await ui.type('Keep width', 4);
  await ui.type('Keep x', 3);
  await ui.pane('actual').getByRole('alert').getByRole('button').click();
  expect(await ui.field('Keep x').inputValue()).toBe('2');
  await expect.poll(() => page.getByRole('alert').count()).toBe(0);
});

test('a clip that lacks the frame asked for keeps its controls, and offers its last frame', async () => {
  const path = scratch('clip_8x4_gray.raw');
  writeFileSync(
    path,
    Uint8Array.from({ length: 32 * 3 }, (_, i) => 50 + (i >> 5)),
  );
  const { ui } = await openWindow([path, '--frame', '7']);
  await ui.field('Frame').waitFor();
  await ui.pane('source').getByRole('button', { name: 'Show frame 2' }).click();
  expect(await levelIn(ui, 'source')).toBe(52);
});

test('an export that is refused offers the ways that would work', async () => {
  const path = await paint(scratch('glass.png'), SIZE, () => [10, 20, 30, 128]);
  const { page, ui, answerDialog } = await openWindow([path]);
  await ui.activate('source');
  await answerDialog(scratch('glass.pfm'));
  await ui.run('Export data…');
  const offer = page
    .locator('.toast')
    .getByRole('button', { name: /^Export as \./ })
    .first();
  const [extension] = /\.\w+/.exec(await offer.textContent());
  expect(await page.locator('.toast').textContent()).not.toContain('--');
  await answerDialog(scratch(`copy${extension}`));
  await offer.click();
  await page.getByText(`Saved copy${extension}.`).first().waitFor();
});
