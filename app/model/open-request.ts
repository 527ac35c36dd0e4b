// What the user asks the window to show, by a launch, a dialog or a drop.

import * as z from 'zod';
import { BACKEND_CHOICES } from './queries.ts';
import { sourceSchema } from './source.ts';
import { TABS } from './workspace.ts';

export const openRequestSchema = z.object({
  paths: z.array(z.string()),
  workspace: z.enum(TABS).optional(),
  raw: z.string().optional(),
  /** The layout of the second file, where it differs from the first's. */
  referenceRaw: z.string().optional(),
  frame: z.coerce.number().int().min(0).optional(),
  layer: sourceSchema.shape.layer,
  axes: sourceSchema.shape.axes,
  backend: z.enum(BACKEND_CHOICES).optional(),
});
export type OpenRequest = z.infer<typeof openRequestSchema>;
