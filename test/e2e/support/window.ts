// Works the window as a user does, and reads back what it shows.
import type { Page } from 'playwright-core';

type Pixel = [x: number, y: number];
type Size = [width: number, height: number];

/** Runs in the page: the part of a canvas that is not the backdrop, in device pixels. */
function drawnBox(canvas: HTMLCanvasElement) {
  const { data, width, height } = (canvas.getContext('2d') as CanvasRenderingContext2D).getImageData(
    0,
    0,
    canvas.width,
    canvas.height,
  );
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * width + x);
      if (data[at] === 0x11 && data[at + 1] === 0x12 && data[at + 2] === 0x13) continue;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
    }
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function drive(page: Page) {
  const pane = (id: string) => page.locator(`[data-pane="${id}"]`);
  const canvas = (id: string) => pane(id).locator('canvas');
  const field = (name: string) => page.getByRole('textbox', { name, exact: true });

  /** Waits until every pane has drawn and every figure is in. */
  async function idle(): Promise<void> {
    // Text, because tsx adds helpers to functions that the page lacks.
    const settled = `(async () => {
      for (let frame = 0; frame < 3; frame++) {
        await new Promise(requestAnimationFrame);
        if (!document.querySelector('.pane') || document.querySelector('[aria-busy=true]')) return false;
      }
      return true;
    })()`;
    while (!(await page.evaluate(settled))) await page.waitForTimeout(20);
  }

  async function box(id: string) {
    await idle();
    return canvas(id).evaluate(drawnBox);
  }

  /** Where a point of a wholly visible image of this size is drawn, found from the drawing itself. */
  async function locate(id: string, [x, y]: Pixel, [width, height]: Size, within = 0.5): Promise<Pixel> {
    const drawn = await box(id);
    return [drawn.x + ((x + within) * drawn.width) / width, drawn.y + ((y + within) * drawn.height) / height];
  }

  async function onPage(id: string, pixel: Pixel, size: Size): Promise<Pixel> {
    const [x, y] = await locate(id, pixel, size);
    const corner = (await canvas(id).boundingBox()) as { x: number; y: number };
    const ratio = await page.evaluate(() => devicePixelRatio);
    return [corner.x + x / ratio, corner.y + y / ratio];
  }

  async function drawnAt(id: string, [x, y]: Pixel): Promise<number[]> {
    await idle();
    return canvas(id).evaluate(
      (element: HTMLCanvasElement, at) => [
        ...(element.getContext('2d') as CanvasRenderingContext2D).getImageData(at[0], at[1], 1, 1).data.slice(0, 3),
      ],
      [Math.floor(x), Math.floor(y)] as const,
    );
  }

  async function drag(from: Pixel, to: Pixel) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 6 });
    await page.mouse.up();
  }

  return {
    pane,
    canvas,
    field,
    idle,
    box,
    onPage,
    drawnAt,
    drag,
    /** The screen colour of a pixel, taken near its corner, clear of the grid and of any number. */
    colour: async (id: string, pixel: Pixel, size: Size) => drawnAt(id, await locate(id, pixel, size, 0.12)),
    hover: async (id: string, pixel: Pixel, size: Size) => page.mouse.move(...(await onPage(id, pixel, size))),
    /** How many device pixels of a pane have each colour, by `r,g,b`. */
    async colours(id: string): Promise<Record<string, number>> {
      await idle();
      return canvas(id).evaluate((element: HTMLCanvasElement) => {
        const { data } = (element.getContext('2d') as CanvasRenderingContext2D).getImageData(
          0,
          0,
          element.width,
          element.height,
        );
        const counts: Record<string, number> = {};
        for (let at = 0; at < data.length; at += 4) {
          const colour = `${data[at]},${data[at + 1]},${data[at + 2]}`;
          if (colour !== '17,18,19') counts[colour] = (counts[colour] ?? 0) + 1;
        }
        return counts;
      });
    },
    reading: async (id: string) => (await pane(id).locator('.reading').textContent())?.trim(),
    summary: (id: string) => pane(id).locator('.summary').textContent(),
    titles: () => page.locator('.pane h2').allTextContents(),
    activate: (id: string) => pane(id).locator('h2').click(),
    async type(name: string, value: string | number) {
      await field(name).fill(String(value));
      await field(name).press('Enter');
      await field(name).blur();
    },
    choose: (name: string, value: string) => page.getByRole('combobox', { name, exact: true }).selectOption(value),
    click: (role: 'button' | 'radio' | 'switch' | 'tab', name: string) =>
      page.getByRole(role, { name, exact: true }).click(),
    /** Through the palette. */
    async run(command: string) {
      await idle();
      await page.keyboard.press('Control+k');
      await page.getByPlaceholder('Search commands').fill(command);
      await page.locator(`[cmdk-item][data-value="${command}"]`).click();
    },
    /** A table's cells, by the headings of its rows. */
    async table(name: string): Promise<Record<string, string[]>> {
      await idle();
      const rows = await page
        .getByRole('table', { name, exact: true })
        .locator('tbody tr')
        .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
      return Object.fromEntries(rows.map(([heading, ...cells]) => [heading, cells]));
    },
  };
}

export type Driver = ReturnType<typeof drive>;
