// Version 1 left a pane's behaviour to its id and its preset's, kept the frame that showed in each source, and had
// no View workspace.
import * as z from 'zod';
import { parse } from './errors.ts';

const ROLES = new Map([
  ['actual', 'actual'],
  ['reference', 'reference'],
  ['there', 'ranking'],
]);

const OWN_SETTINGS = new Map([
  ['two-filters', ['filter', 'lobes', 'antialias', 'match']],
  ['half-texel', ['centre']],
  ['there-and-back', ['factor', 'size', 'srcRoi', 'dstRoi']],
]);

const VIEW = {
  preset: 'single',
  active: 'source',
  panes: [{ id: 'source', input: { kind: 'current' }, steps: [], display: {} }],
};

// Only the parts that change are named. The present schema checks the rest afterwards.
const part = z.looseObject;
const frame = z.int().min(0).optional();
const paneSchema = part({
  id: z.string(),
  steps: z.array(part({ step: part({ op: z.string() }), link: z.string().optional() })),
});
const version1Schema = part({
  document: part({
    files: z.array(part({ id: z.string(), source: part({ frame }) })),
    arrangements: z.record(z.string(), part({ preset: z.string(), panes: z.array(paneSchema) })),
    review: part({ shown: part({ check: part({ name: z.string() }), frame }).optional() }).optional(),
  }),
});

function spellOut(pane: z.infer<typeof paneSchema>, preset: string): void {
  if (ROLES.has(pane.id)) pane.role = ROLES.get(pane.id);
  for (const entry of pane.steps.filter(({ link }) => link)) {
    const { op } = entry.step;
    if (OWN_SETTINGS.has(preset)) entry.own = OWN_SETTINGS.get(preset);
    if (op === 'texture' || (op === 'resize' && pane.id === 'back')) entry.reversed = true;
  }
}

export function fromVersion1(json: unknown): unknown {
  const { document, ...rest } = parse(version1Schema, json);
  for (const { preset, panes } of Object.values(document.arrangements)) {
    for (const pane of panes) spellOut(pane, preset);
  }
  const frames: Record<string, number> = {};
  for (const { id, source } of document.files) {
    if (source.frame !== undefined) frames[id] = source.frame;
    delete source.frame;
  }
  const shown = document.review?.shown;
  if (shown?.frame !== undefined) document.checkFrame = { name: shown.check.name, frame: shown.frame };
  delete shown?.frame;
  const arrangements = { ...document.arrangements, view: VIEW };
  return { ...rest, version: 2, document: { ...document, arrangements, frames, setAside: {} } };
}
