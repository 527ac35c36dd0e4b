// The arrangements that each workspace starts from.
import { type Display, displaySchema, LABEL_OPACITY } from '../../app/model/display.ts';
import { step } from '../../app/model/steps.ts';
import type { Arrangement, Operand, Pane, PaneStep, Tab } from '../../app/model/workspace.ts';

export interface Preset {
  id: string;
  label: string;
  panes: Pane[];
  active: string;
  /** Where any other setting would spoil its point: the only ones that it takes from other arrangements. */
  takes?: string[];
}

export const CURRENT: Operand = { kind: 'current' };
export const REFERENCE: Operand = { kind: 'reference' };
export const ofPane = (id: string): Operand => ({ kind: 'pane', id });

type PaneOptions = Partial<Pick<Pane, 'title' | 'role' | 'input'>> & { display?: Partial<Display> };

export function makePane(id: string, steps: PaneStep[], { display = {}, ...options }: PaneOptions = {}): Pane {
  return { id, input: CURRENT, steps, display: displaySchema.parse(display), linked: true, ...options };
}

type Sharing = Pick<PaneStep, 'own' | 'reversed'>;
const linked = (shared: PaneStep['step'], sharing: Sharing = {}): PaneStep => ({
  step: shared,
  link: 'preset',
  ...sharing,
});
export const planePane = (name: string, ...before: PaneStep[]): Pane =>
  makePane(name, [...before, { step: step('plane', { name }) }]);

function differencePane(input: string, against: string, title?: string): Pane {
  const steps: PaneStep[] = [{ step: { op: 'difference', against: ofPane(against), signed: false } }];
  return makePane('difference', steps, { input: ofPane(input), title });
}

export const SCOPES = {
  waveform: step('waveform', {}),
  parade: step('waveform', { parade: true }),
  vectorscope: step('vectorscope', {}),
};

/** A chart does not follow the picture's zoom. */
export const scopePane = (kind: keyof typeof SCOPES, input: Operand): Pane => ({
  ...makePane(kind, [{ step: SCOPES[kind] }], { input }),
  linked: false,
});

const source = makePane('source', []);
const ycbcr = linked(step('ycbcr', {}));
const halved = step('resize', { factor: [0.5, 0.5] });
const ownFilter = { own: ['filter', 'lobes', 'antialias', 'match'] };
const ownCentre = { own: ['centre'] };
const ownGeometry = { own: ['factor', 'size', 'srcRoi', 'dstRoi'] };
/** A texture fetch moves the picture against its offset. */
const fetching = (centre: boolean): PaneStep => linked(step('texture', { centre }), { ...ownCentre, reversed: true });
const shifted = (by: number): PaneStep['step'] => step('resize', { shift: [by, by], extend: true });
const field = makePane('field', [linked(step('distance', {}))]);
const mask = makePane('mask', [linked(step('mask', {}))]);

/** Steps that read a field share how they read it, and not what they make of it. */
const readingField = (shared: PaneStep['step']): PaneStep[] => [
  { step: shared, link: 'field', own: ['show', 'filter', 'outline', 'glow'] },
];
const shaderPanes = (input: Operand): Pane[] => [
  makePane('plain', readingField(step('shade', { filter: 'nearest' })), { title: 'Plain mask', input }),
  makePane('shader', readingField(step('shade', { outline: 1, glow: 2.5 })), { title: 'Shader', input }),
];

const labelled: Preset = {
  id: 'labels',
  label: 'Labels',
  active: 'source',
  panes: [{ ...source, overlay: { against: REFERENCE, mode: 'labels', amount: LABEL_OPACITY } }],
};

const pair: Preset = {
  id: 'pair',
  label: 'Pair',
  active: 'difference',
  panes: [
    makePane('actual', [], { title: 'Actual', role: 'actual' }),
    makePane('reference', [], { title: 'Reference', role: 'reference', input: REFERENCE }),
    differencePane('actual', 'reference'),
  ],
};

/** Its panes are made to suit each image. */
export const STORED = 'stored';

export const PRESETS: Record<Tab, [Preset, ...Preset[]]> = {
  view: [{ id: 'single', label: 'Single', active: 'source', panes: [source] }, labelled],
  planes: [
    {
      id: 'ycbcr',
      label: "Y'CbCr",
      active: 'y',
      panes: [source, ...['y', 'cb', 'cr'].map((name) => planePane(name, ycbcr))],
    },
    { id: 'rgb', label: 'RGB', active: 'r', panes: [source, ...['r', 'g', 'b'].map((name) => planePane(name))] },
    { id: STORED, label: 'Stored', active: 'source', panes: [source] },
    {
      id: 'round-trip',
      label: 'Round trip',
      active: 'back',
      panes: [
        makePane('source', [{ step: step('rgb', {}) }], { title: 'Source' }),
        makePane('back', [ycbcr, { step: step('rgb', {}) }], { title: 'Round trip', input: ofPane('source') }),
        differencePane('back', 'source', 'Lost'),
      ],
    },
    {
      id: 'scopes',
      label: 'Scopes',
      active: 'source',
      panes: [
        source,
        ...(['vectorscope', 'waveform', 'parade'] as const).map((kind) => scopePane(kind, ofPane('source'))),
      ],
    },
  ],
  resize: [
    { id: 'result', label: 'Result', active: 'result', panes: [source, makePane('result', [linked(halved)])] },
    {
      id: 'two-filters',
      label: 'Two filters',
      active: 'first',
      panes: [
        source,
        makePane('first', [linked(halved, ownFilter)]),
        makePane('second', [linked({ ...halved, filter: 'linear' }, ownFilter)]),
        differencePane('second', 'first'),
      ],
    },
    {
      id: 'half-texel',
      label: 'Half texel',
      active: 'corner',
      takes: ['shift'],
      panes: [
        source,
        makePane('exact', [linked(step('resize', { filter: 'linear', extend: true }), ownCentre)], { title: 'Exact' }),
        makePane('corner', [fetching(false)]),
        makePane('centre', [fetching(true)]),
      ],
    },
    {
      id: 'there-and-back',
      label: 'There and back',
      active: 'there',
      takes: ['filter', 'lobes'],
      panes: [
        source,
        makePane('there', [linked(shifted(0.5), ownGeometry)], { title: 'There', role: 'ranking' }),
        makePane('back', [linked(shifted(-0.5), { ...ownGeometry, reversed: true })], {
          title: 'And back',
          input: ofPane('there'),
        }),
        differencePane('back', 'source', 'Lost'),
      ],
    },
  ],
  distance: [
    { id: 'field', label: 'Field', active: 'field', panes: [mask, field] },
    {
      id: 'voronoi',
      label: 'With Voronoi',
      active: 'field',
      panes: [
        source,
        mask,
        field,
        makePane('voronoi', [linked(step('voronoi', {}))], { display: { autoRange: true, colourMap: 'perceptual' } }),
      ],
    },
    {
      id: 'shader',
      label: 'Shader',
      active: 'texture',
      panes: [
        source,
        makePane('texture', [linked(step('distance', { spread: 8 }))], { title: 'Texture' }),
        ...shaderPanes(ofPane('texture')),
      ],
    },
    {
      id: 'examine',
      label: 'Examine',
      active: 'error',
      panes: [
        makePane('source', [{ step: step('assume', { kind: 'distance' }) }], { title: 'Field' }),
        makePane('gradient', readingField(step('examine', { show: 'gradient' })), {
          title: 'Gradient',
          display: { black: 0, white: 2, colourMap: 'diverging' },
        }),
        makePane('error', readingField(step('examine', {})), { title: 'Error' }),
        ...shaderPanes(CURRENT),
      ],
    },
  ],
  compare: [pair],
  review: [pair],
};

export const presetOf = (tab: Tab, id?: string): Preset =>
  PRESETS[tab].find((preset) => preset.id === id) ?? PRESETS[tab][0];

export function arrange(tab: Tab, presetId?: string): Arrangement {
  const { id, panes, active } = presetOf(tab, presetId);
  // Through JSON, so that no two panes share a step object.
  return { preset: id, panes: JSON.parse(JSON.stringify(panes)), active, splits: {} };
}
