// Every message between the window's page and the service, which validates each call against these schemas.

import * as z from 'zod';
import { type ReviewChange, type ReviewResults, reviewSchemas } from './checks/review.ts';
import type { ClipProgress } from './checks/sequence.ts';
import type { Problem } from './errors.ts';
import { EXPORT_TYPE_IDS } from './export-types.ts';
import type { Note } from './notes.ts';
import { PRIORITIES, type QueryResults, querySchemas } from './queries.ts';
import { recipeSchema } from './recipe.ts';
import type { Source } from './source.ts';
import { type Reading, readingSchema, type Tab, type Workspace, workspaceSchema } from './workspace.ts';

export const MENUS = ['File', 'Edit', 'View', 'Pane', 'Go', 'Review', 'Help'] as const;

const nothing = z.strictObject({});
const path = z.string().min(1);
const name = z.string().max(1024);

const menuCommandSchema = z.strictObject({
  id: name,
  label: name,
  menu: z.enum(MENUS),
  /** Commands of one section stand together, between separators. */
  section: name.optional(),
  /** Such as `$mod+Alt+Shift+KeyZ`, in that order. The menu only shows it; the page handles the keys. */
  keys: name.optional(),
  enabled: z.boolean().optional(),
  checked: z.boolean().optional(),
});
export type MenuCommand = z.infer<typeof menuCommandSchema>;

export const requestSchemas = {
  ...reviewSchemas,
  start: nothing,
  choose: z.strictObject({ kind: z.enum(['files', 'folder', 'workspace']) }),
  openRecent: z.strictObject({ path }),
  clearRecent: nothing,
  paste: nothing,
  copyText: z.strictObject({ text: z.string() }),
  /**
   * Without a `type`, the extension that the user gives decides it. `to` is a pixel format to convert to first.
   * The user is asked before an open file is replaced.
   */
  exportData: z.strictObject({
    recipe: recipeSchema,
    name,
    type: z.enum(EXPORT_TYPE_IDS).optional(),
    to: name.optional(),
  }),
  exportPicture: z.strictObject({ png: z.instanceof(Uint8Array), name }),
  saveWorkspace: z.strictObject({ workspace: workspaceSchema }),
  rememberState: z.strictObject({ workspace: workspaceSchema }),
  rememberReading: z.strictObject({ path, reading: readingSchema }),
  relink: z.strictObject({ path }),
  setMenu: z.strictObject({ commands: z.array(menuCommandSchema).max(500) }),
};

export interface Opened {
  sources: Source[];
  /** By `sourceId`: what the user assumed of a source when it was last open. */
  assumed: Record<string, Reading['assume']>;
  /** The folders among what the user chose. Their files are in `sources`. */
  folders: string[];
  /** How the command line asked for the folders' files to be read. */
  reading?: Omit<Source, 'path'> & { referenceRaw?: string | undefined };
  workspace?: Tab | undefined;
}

export type SampleName = 'picture' | 'twin' | 'wrongPitch' | 'halfTexel' | 'faintMask';

export interface Start {
  /** The last state, or the workspace file named on the command line. */
  restored: Workspace | null;
  /** The page before this one crashed. */
  crashed: boolean;
  /** What the command line asked for. */
  opened: Opened | null;
  samples: Record<SampleName, Source>;
  recent: string[];
}

/** A path is `null` where the user cancelled. Requests that open files answer through events. */
export interface RequestResults {
  start: Start;
  exportData: { path: string; notes: Note[] } | null;
  exportPicture: string | null;
  saveWorkspace: string | null;
  /** New paths by old: the file that was asked about, and the other missing files that moved with it. */
  relink: Record<string, string>;
}

/** What the user should hear, though no call waits for it. */
export type Notice = Problem | Note;

export interface Events {
  opened: Opened;
  workspaceOpened: { workspace: Workspace; path: string };
  /** `id` is a `sourceId`. Only the answers that read that source are out of date. */
  sourceChanged: { id: string; version: string };
  reviewChanged: { review: number; change: ReviewChange };
  compareProgress: { id: number; progress: ClipProgress };
  command: { id: string };
  recent: { paths: string[] };
  notice: Notice;
}

export const callSchemas = { ...querySchemas, ...requestSchemas };

type Results = QueryResults & RequestResults & ReviewResults;
export type CallName = keyof typeof callSchemas;
export type RequestName = keyof typeof requestSchemas;
export type CallInput<Name extends CallName> = z.input<(typeof callSchemas)[Name]>;
export type Call<Name extends CallName> = z.output<(typeof callSchemas)[Name]>;
export type CallResult<Name extends CallName> = Name extends keyof Results ? Results[Name] : unknown;

export const pageMessageSchema = z.union([
  z.strictObject({
    id: z.int(),
    name: z.enum(Object.keys(callSchemas) as CallName[]),
    params: z.unknown(),
    priority: z.enum(PRIORITIES).default('normal'),
  }),
  z.strictObject({ cancel: z.int() }),
]);
export type PageMessage = z.input<typeof pageMessageSchema>;

export type HostMessage =
  | { id: number; result: unknown }
  | { id: number; problem: Problem }
  | { event: keyof Events; payload: Events[keyof Events] };

/** Only the preload script sends these, so a page cannot make up a path. */
export const preloadSchemas = {
  connect: nothing,
  dropped: z.strictObject({ paths: z.array(path) }),
  pasted: z.strictObject({ picture: z.instanceof(Uint8Array).optional() }),
};
export type PreloadChannel = keyof typeof preloadSchemas;
export type PreloadMessage<Channel extends PreloadChannel> = z.infer<(typeof preloadSchemas)[Channel]>;

/** What the preload script offers the page, as `window.planescope`. */
export interface PreloadApi {
  /** Posts a message to the page's window that carries the port to the host. */
  connect(): void;
  open(files: File[]): void;
}
