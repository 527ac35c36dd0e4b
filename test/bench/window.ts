// How the real window feels: the time from a movement of the mouse to the painted result.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, type Page } from 'playwright-core';
import { open, release, resize, save } from '../../app/index.ts';
import { electronExecutable } from '../../app/launch/electron.ts';
import { packagePath } from '../../app/system/package.ts';
import { startDisplay } from '../e2e/support/display.ts';
import { launch } from '../e2e/support/launch.ts';
import { type Driver, drive } from '../e2e/support/window.ts';
import { printTable } from './report.ts';
import { percentile } from './timing.ts';

const MOVES = 60;
const STARTS = 3;
const SIZES = { '4K': { width: 3840, height: 2160 }, '16K': { width: 16384, height: 16384 } };

interface Case {
  name: string;
  image: keyof typeof SIZES;
  /** Palette commands that set up the panes. */
  commands: string[];
  /** Without one, the picture is dragged, and what counts is its first movement. */
  slider?: string;
}

const FOUR_RESIZE = ['Resize: Result', 'Duplicate pane', 'Duplicate pane'];
const CASES: Case[] = [
  { name: 'pan', image: '4K', commands: ["Planes: Y'CbCr"] },
  { name: 'exposure', image: '4K', commands: ["Planes: Y'CbCr"], slider: 'Exposure' },
  { name: 'resize factor', image: '4K', commands: FOUR_RESIZE, slider: 'Factor x' },
  { name: 'resize shift', image: '4K', commands: FOUR_RESIZE, slider: 'Shift x' },
  {
    name: 'distance threshold',
    image: '4K',
    commands: ['Distance: Field', 'Add pane', 'Add pane', 'Previous pane', 'Previous pane'],
    slider: 'Threshold',
  },
  {
    name: 'shift under two filters and their difference',
    image: '4K',
    commands: ['Resize: Two filters'],
    slider: 'Shift x',
  },
  { name: 'pan', image: '16K', commands: ["Planes: Y'CbCr"] },
  { name: 'exposure', image: '16K', commands: ["Planes: Y'CbCr"], slider: 'Exposure' },
  { name: 'resize shift', image: '16K', commands: FOUR_RESIZE, slider: 'Shift x' },
];

// Text, because tsx adds helpers to functions that the page lacks. A message posted in a frame callback arrives once that frame is painted.
const TIME_NEXT_MOVE = (untilDrawn: boolean) => `void (window.latency = new Promise((resolve) => {
  addEventListener('pointerrawupdate', ({ timeStamp }) => {
    const check = () => {
      if (${untilDrawn} && document.querySelector('.pane-body[aria-busy=true]')) return requestAnimationFrame(check);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      port2.postMessage(0);
    };
    requestAnimationFrame(check);
  }, { once: true, capture: true });
}))`;

function allDrawn(): number | false {
  const summaries = [...document.querySelectorAll('.pane .summary')];
  return summaries.length > 0 && summaries.every(({ textContent }) => textContent) && Date.now();
}

async function latencies(page: Page, ui: Driver, { commands, slider }: Case): Promise<number[]> {
  for (const command of [...commands, 'Fit']) await ui.run(command);
  await ui.idle();
  const handle = slider ? page.getByRole('slider', { name: slider }) : page.locator('.pane canvas').first();
  await handle.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await handle.boundingBox();
  await page.mouse.move(x + width / 2 - MOVES / 4, y + height / 2);
  await page.mouse.down();
  const times: number[] = [];
  // Never back over a value, whose result would be cached.
  for (let move = 1; move <= MOVES; move++) {
    await page.evaluate(TIME_NEXT_MOVE(slider !== undefined));
    await page.mouse.move(x + width / 2 - MOVES / 4 + move * (slider ? 0.75 : 3), y + height / 2);
    times.push(await page.evaluate('window.latency'));
  }
  await page.mouse.up();
  return times;
}

async function firstPicture(path: string): Promise<number> {
  const { app, page, close } = await launch({ args: [path, '--workspace', 'planes'], size: [1440, 900] });
  try {
    const drawn = await (await page.waitForFunction(allDrawn)).jsonValue();
    return Number(drawn) - (await app.evaluate(() => process.getCreationTime()));
  } finally {
    await close();
  }
}

async function emptyWindow(folder: string): Promise<number> {
  const script = join(folder, 'empty.cjs');
  await writeFile(
    script,
    `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('data:text/html,empty'));`,
  );
  const display = await startDisplay(1540, 1000);
  const app = await _electron.launch({
    executablePath: await electronExecutable(),
    args: [script, `--user-data-dir=${join(folder, 'profile')}`, '--disable-gpu'],
    env: { ...process.env, DISPLAY: display.name },
  });
  const page = await app.firstWindow();
  const drawn = await (await page.waitForFunction("document.body?.textContent === 'empty' && Date.now()")).jsonValue();
  const started = await app.evaluate(() => process.getCreationTime());
  await app.close();
  display.close();
  return Number(drawn) - started;
}

async function quickest(measure: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < STARTS; run++) times.push(await measure());
  return Math.round(Math.min(...times));
}

async function enlargedSample(folder: string, name: keyof typeof SIZES): Promise<string> {
  const path = join(folder, name === '4K' ? '4k.png' : '16k.npy');
  const image = await resize(await open(packagePath('assets/samples/sunset.png')), {
    size: SIZES[name],
    backend: 'cpu',
  });
  await save(image, path);
  release(image);
  return path;
}

/** Prints its table. `only` picks cases by such names as `4K exposure` and `start`. */
export async function benchWindow(only = /./): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'planescope-bench-'));
  const rows = [];
  try {
    for (const image of ['4K', '16K'] as const) {
      const cases = CASES.filter((each) => each.image === image && only.test(`${image} ${each.name}`));
      if (cases.length === 0) continue;
      const { page, close } = await launch({
        args: [await enlargedSample(folder, image), '--workspace', 'planes'],
        size: [1920, 1080],
      });
      try {
        const ui = drive(page);
        for (const each of cases) {
          const times = await latencies(page, ui, each);
          const [median, p95] = [0.5, 0.95].map((share) => percentile(times, share));
          const backend = await page.locator('.backend b').textContent();
          rows.push([`${image} ${each.name}`, backend, median, p95]);
        }
      } finally {
        await close();
      }
    }
    if (rows.length > 0) printTable('Mouse to paint, ms', ['Drag', 'Backend', 'Median', '95th percentile'], rows);
    if (!only.test('start')) return;
    const path = await enlargedSample(folder, '4K');
    const [empty, ours] = [await quickest(() => emptyWindow(folder)), await quickest(() => firstPicture(path))];
    printTable('Start to picture, ms', ['Empty Electron window', '4K PNG in four panes'], [[empty, ours]]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
