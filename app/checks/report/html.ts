// A page that opens offline: the checks that did not pass, worst first.
import { createHash } from 'node:crypto';
import { namesByStatus, STATUSES, tally, type WordedResult, worstFirst } from '../../model/checks/results.ts';
import { describeRegions, figureRows } from '../../model/checks/summary.ts';
import { counted, type SequenceFigures, type WordedVerdict } from '../../model/checks/verdict.ts';
import { Markup, markup } from './markup.ts';
import { SCRIPT, STYLE } from './page.ts';
import { type PictureKind, picturePath } from './pictures.ts';

const LABELS = {
  actual: 'Actual',
  reference: 'Baseline',
  difference: 'Changed pixels in red, shifted in magenta, anti-aliased in yellow, ignored in blue',
};
const VIEWS = { difference: 'Difference', wipe: 'Wipe', flip: 'Flip', both: 'Side by side' };

/** Says whether the report's folder has a picture. */
type HasPicture = (path: string) => boolean;

function picture(name: string, kind: PictureKind, overlay?: Markup): Markup {
  return markup`<figure class="${kind}"><figcaption>${LABELS[kind]}</figcaption>
<div><img src="${picturePath(name, kind)}" alt="${LABELS[kind]}" loading="lazy" draggable="false">${overlay}</div></figure>`;
}

/** The page's script gives the drawing its picture's size. */
function regionBoxes(verdict: WordedVerdict | undefined): Markup {
  const boxes = verdict?.regions.map(
    ({ x, y, width, height }) => markup`<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`,
  );
  return markup`<svg aria-hidden="true">${boxes}</svg>`;
}

function viewer({ name, verdict }: WordedResult, hasPicture: HasPicture): Markup | undefined {
  const has = (kind: PictureKind): boolean => hasPicture(picturePath(name, kind));
  const sides = (['reference', 'actual'] as const).filter(has);
  if (sides.length === 0) return undefined;
  const first = has('difference') ? 'difference' : 'both';
  const buttons = Object.entries(VIEWS).map(
    ([view, label]) => markup`<button data-view="${view}" aria-pressed="${String(view === first)}">${label}</button>`,
  );
  return markup`<div class="viewer" data-view="${first}">
<div class="tools">${has('difference') && markup`<div class="views">${buttons}</div>`}
<input class="wipe" type="range" min="0" max="100" step="0.5" value="50" aria-label="Wipe position">
<button class="flip" aria-pressed="false">Show baseline</button><button class="zoom" aria-pressed="false">Zoom in</button></div>
<div class="stage">${sides.map((kind) => picture(name, kind))}${has('difference') && picture(name, 'difference', regionBoxes(verdict))}</div></div>`;
}

function figureTable({ channels }: WordedVerdict): Markup | false {
  const [header = [], ...rows] = figureRows(channels);
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return rows.length > 0 && markup`<table><tr>${header.map((cell) => markup`<th>${cell}</th>`)}</tr>${body}</table>`;
}

function framePlot({ frames }: SequenceFigures): Markup {
  const most = frames.reduce((greatest, { changed }) => Math.max(greatest, changed), 1);
  const bars = frames.map(({ pass, changed }, frame) => {
    const height = 0.04 + (0.96 * changed) / most;
    return markup`<rect class="${pass ? 'passed' : 'failed'}" x="${frame}" y="${1 - height}" width="0.9" height="${height}">
<title>Frame ${frame}: ${counted(changed, 'pixel')} changed</title></rect>`;
  });
  return markup`<p class="quiet">Changed pixels by frame</p>
<svg class="plot" viewBox="0 0 ${frames.length} 1" preserveAspectRatio="none">${bars}</svg>`;
}

function facts({ reasons, verdict }: WordedResult): Markup {
  const causes = verdict?.explanations.map(
    ({ cause, summary }) => markup`<p class="cause"><b>${cause}</b> ${summary}</p>`,
  );
  const asides = verdict ? [...describeRegions(verdict), ...verdict.notes] : [];
  return markup`<div class="facts">${causes}${reasons.map((reason) => markup`<p>${reason}</p>`)}
${verdict && figureTable(verdict)}${asides.map((aside) => markup`<p class="quiet">${aside}</p>`)}
${verdict?.sequence && framePlot(verdict.sequence)}</div>`;
}

const card = (result: WordedResult, hasPicture: HasPicture): Markup =>
  markup`<article data-name="${result.name}"><h2><span class="status ${result.status}">${result.status}</span>
<span class="name">${result.name}</span></h2>${viewer(result, hasPicture)}${facts(result)}</article>\n`;

function passedItem({ name, verdict }: WordedResult): Markup {
  const differs = verdict?.channels.some(({ differing }) => differing > 0);
  const asides = [...(differs ? ['Within the tolerance.'] : []), ...(verdict?.notes ?? [])].join(' ');
  return markup`<li data-name="${name}"><span class="name">${name}</span> <span class="quiet">${asides}</span></li>\n`;
}

export function htmlReport(results: readonly WordedResult[], hasPicture: HasPicture): string {
  const names = namesByStatus(results);
  const passed = results.filter(({ status }) => status === 'passed');
  const others = results.filter(({ status }) => status !== 'passed').sort(worstFirst);
  const headline =
    others.length > 0 ? `${others.length} of ${counted(results.length, 'check')} did not pass` : 'All checks passed';
  const counts = STATUSES.filter((status) => names[status].length > 0).map(
    (status) => markup`<span class="status ${status}">${names[status].length} ${status}</span>`,
  );
  const scriptHash = createHash('sha256').update(SCRIPT).digest('base64');
  const policy = `default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Planescope: ${tally(names)}</title><style>${new Markup(STYLE)}</style><script>${new Markup(SCRIPT)}</script></head>
<body><header><h1>${headline}</h1>${counts}<input type="search" placeholder="Filter by name" aria-label="Filter by name"></header>
<main>${others.map((result) => card(result, hasPicture))}
${passed.length > 0 && markup`<details ${others.length === 0 && 'open'}><summary>${passed.length} passed</summary><ul>${passed.map(passedItem)}</ul></details>`}
</main></body></html>
`.text;
}
