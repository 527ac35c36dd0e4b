import type { Command } from 'commander';
import { openRequestSchema } from '../launch/request.ts';
import { addOptions, type Options } from './schema-options.ts';

export function addOpen(program: Command): void {
  const command = program.command('open [FILE...]', { isDefault: true });
  const { paths: _, ...options } = openRequestSchema.shape;
  addOptions(command.description('open the window, on files, folders or a saved workspace'), options).action(
    async (paths: string[], given: Options) => (await import('../launch/window.ts')).launchWindow(paths, given),
  );
}
