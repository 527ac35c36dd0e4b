// The style and behaviour of the HTML report. Nothing of the user's goes in here.

export const STYLE = `
:root { color-scheme: dark; --page: #141517; --card: #1c1d20; --line: #303237; --text: #dfe1e5; --quiet: #969aa3;
  --accent: #6aa9ff }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; background: var(--page); color: var(--text); font: 13px/1.5 Inter, system-ui, sans-serif;
  font-variant-numeric: tabular-nums }
header { position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; gap: 8px; align-items: center;
  padding: 12px 20px; background: var(--page); border-bottom: 1px solid var(--line) }
h1 { margin: 0 8px 0 0; font-size: 16px; font-weight: 600 }
button, [type=search] { padding: 3px 10px; border: 1px solid var(--line); border-radius: 5px; background: none;
  color: inherit; font: inherit }
button { cursor: pointer; color: var(--quiet) }
button:hover { color: var(--text) }
button[aria-pressed=true] { background: #6aa9ff22; color: var(--accent) }
[type=search] { margin-left: auto; width: 220px }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; max-width: 1800px; margin: auto; padding: 16px 20px 48px }
article, details { background: var(--card); border: 1px solid var(--line); border-radius: 8px }
article { display: grid; grid-template-columns: minmax(0, 1fr) 540px }
h2 { grid-column: 1 / -1; display: flex; gap: 10px; align-items: baseline; margin: 0; padding: 10px 14px;
  border-bottom: 1px solid var(--line); font-size: 14px; font-weight: 600 }
.name { overflow-wrap: anywhere; white-space: pre-wrap; unicode-bidi: isolate }
.status { padding: 1px 8px; border-radius: 10px; background: color-mix(in srgb, currentColor 15%, transparent);
  font-size: 12px; font-weight: 500; white-space: nowrap }
.passed { color: #62c98d } .failed { color: #ff7b72 } .new { color: var(--accent) } .missing { color: #e3b341 }
.quiet, th, figcaption { color: var(--quiet) }
.facts, .viewer { padding: 12px 14px; min-width: 0 }
.facts { overflow-x: auto }
h2 + .facts { grid-column: 1 / -1 }
p { margin: 0 0 6px; overflow-wrap: anywhere }
.cause { margin-bottom: 10px; padding: 8px 10px; border-radius: 5px; background: #6aa9ff1a }
.cause b { margin-right: 4px; color: var(--accent); font-weight: 600 }
table { width: 100%; margin: 12px 0; border-collapse: collapse; font-size: 11.5px; white-space: nowrap }
th, td { padding: 3px 0 3px 8px; border-bottom: 1px solid var(--line); text-align: right; font-weight: 400 }
tr > :first-child { padding-left: 0; text-align: left }
.plot { width: 100%; height: 56px; fill: currentColor }
summary { padding: 10px 14px; cursor: pointer }
ul { margin: 0; padding: 0 14px 12px 32px }

.tools { display: flex; flex-wrap: wrap; gap: 12px; align-items: center; margin-bottom: 8px }
.views { display: flex; gap: 4px }
.zoom { margin-left: auto }
.wipe, .flip, figure { display: none; accent-color: var(--accent) }
.stage { display: grid; grid-auto-columns: minmax(0, 1fr); gap: 12px; max-height: 85vh; overflow: auto }
figure { grid-row: 1; margin: 0; width: min(100%, 60vh * var(--width, 16) / var(--height, 9)) }
figure > div { position: relative; background: repeating-conic-gradient(#3a3a3a 0 25%, #2a2a2a 0 50%) 0 0 / 16px 16px }
figcaption { margin-bottom: 4px; font-size: 12px }
img { display: block; width: 100% }
.enlarged img, .zoomed img { image-rendering: pixelated }
.zoomed figure { width: max(200%, 2px * var(--width)) }
.zoomed[data-view=both] .stage { grid-auto-columns: max-content }
.zoomed[data-view=both] figure { width: max(600px, 2px * var(--width)) }
figure svg { position: absolute; inset: 0; width: 100%; height: 100% }
figure rect { fill: none; stroke: #1f6feb; vector-effect: non-scaling-stroke }
[data-view=difference] .difference, [data-view=wipe] .wipe, [data-view=flip] .flip,
.viewer:not([data-view=difference]) :is(.actual, .reference) { display: block }
.viewer:is([data-view=wipe], [data-view=flip]) figure { grid-column: 1 }
[data-view=wipe] .actual figcaption { text-align: right }
[data-view=wipe] .actual > div { clip-path: inset(0 0 0 var(--wipe, 50%)); cursor: ew-resize }
[data-view=wipe] .actual > div::after { content: ''; position: absolute; inset: 0 auto 0 var(--wipe, 50%); width: 2px;
  background: var(--accent) }
[data-view=flip] figure { cursor: pointer }
[data-view=flip].flipped .actual, [data-view=flip]:not(.flipped) .reference { visibility: hidden }
@media (max-width: 1100px) { article { grid-template-columns: minmax(0, 1fr) } }
`;

export const SCRIPT = `
function toggle(viewer, state, button) {
  viewer.querySelector(button).ariaPressed = viewer.classList.toggle(state);
}
function wipe(viewer, percent) {
  const slider = viewer.querySelector('.wipe');
  slider.value = percent;
  viewer.style.setProperty('--wipe', slider.value + '%');
}
document.addEventListener('load', ({ target }) => {
  const figure = target.closest('figure');
  if (!figure) return;
  const { naturalWidth: width, naturalHeight: height } = target;
  if (!figure.matches('.difference')) figure.firstChild.append(', ' + width + 'x' + height);
  figure.style.setProperty('--width', width);
  figure.style.setProperty('--height', height);
  figure.classList.toggle('enlarged', Math.max(width, height) < 400);
  figure.querySelector('svg')?.setAttribute('viewBox', [0, 0, width, height].join(' '));
}, true);
document.addEventListener('click', ({ target }) => {
  const viewer = target.closest('.viewer');
  if (target.matches('.views button')) {
    viewer.dataset.view = target.dataset.view;
    for (const button of target.parentNode.children) button.ariaPressed = button === target;
  }
  if (target.matches('.zoom')) toggle(viewer, 'zoomed', '.zoom');
  if (target.matches('.flip, [data-view=flip] img')) toggle(viewer, 'flipped', '.flip');
});
document.addEventListener('input', ({ target }) => {
  if (target.matches('.wipe')) return wipe(target.closest('.viewer'), target.value);
  for (const check of document.querySelectorAll('[data-name]')) {
    check.hidden = !check.dataset.name.toLowerCase().includes(target.value.toLowerCase());
  }
});
for (const type of ['pointerdown', 'pointermove']) {
  document.addEventListener(type, ({ target, buttons, offsetX }) => {
    if (buttons === 1 && target.matches('[data-view=wipe] img')) wipe(target.closest('.viewer'), 100 * offsetX / target.width);
  });
}
`;
