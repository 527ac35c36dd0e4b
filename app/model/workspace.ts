import * as z from 'zod';
import { parse } from './errors.ts';

export const workspaceSchema = z.looseObject({ version: z.literal(1) });
export type Workspace = z.infer<typeof workspaceSchema>;

/** A saved workspace of any version, brought up to date. */
export function readWorkspace(json: unknown): Workspace {
  return parse(workspaceSchema, json);
}
