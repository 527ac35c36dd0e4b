// What the app remembers between launches.
import { EventEmitter } from 'node:events';
import * as z from 'zod';
import { readWorkspace, type Workspace } from '../app/model/workspace.ts';
import { emit } from './gateway.ts';
import { grant } from './grants.ts';
import { Remembered } from './profile.ts';

const MAX_RECENT = 15;
const MAX_LAYOUTS = 2000;

export const lastState = new Remembered<Workspace | null>('state', readWorkspace, null);
export const recent = new Remembered('recent', z.array(z.string()).parse, []);
const windowSizeSchema = z.object({ width: z.int(), height: z.int(), maximised: z.boolean() });
export const windowSize = new Remembered('window', windowSizeSchema.parse, {
  width: 1440,
  height: 900,
  maximised: false,
});
const layouts = new Remembered('layouts', z.array(z.tuple([z.string(), z.string()])).parse, []);

export const recentChanges = new EventEmitter<{ change: [] }>();

export function setRecent(paths: string[]): void {
  recent.value = [...new Set(paths)].slice(0, MAX_RECENT);
  grant(recent.value);
  emit('recent', { paths: recent.value });
  recentChanges.emit('change');
}

export function addRecent(paths: string[]): void {
  setRecent([...paths, ...recent.value]);
}

export function rememberLayout(path: string, raw: string): void {
  const others = layouts.value.filter(([other]) => other !== path);
  layouts.value = [[path, raw], ...others.slice(0, MAX_LAYOUTS)];
}

export function layoutOf(path: string): string | undefined {
  return layouts.value.find(([other]) => other === path)?.[1];
}
