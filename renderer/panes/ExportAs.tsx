import type { ReactNode } from 'react';
import { EXPORT_TYPE_IDS, EXPORT_TYPES, type ExportTypeId } from '../../app/model/export-types.ts';
import { runCommand } from '../parts/commands/command.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { activeRecipe, exportData } from './exporting.ts';

/** The desktop's dialog never tells which file type was chosen in it, so the type is asked for first. */
export function ExportAs({ onClose }: { onClose(): void }): ReactNode {
  function choose(type: ExportTypeId): void {
    const recipe = activeRecipe();
    onClose();
    if (recipe) void runCommand({ run: () => exportData(recipe, { type }) });
  }
  return (
    <Dialog title="Export data as" onClose={onClose}>
      <div className="export-types">
        {EXPORT_TYPE_IDS.map((type) => (
          <Button key={type} aria-label={EXPORT_TYPES[type].label} onClick={() => choose(type)}>
            {EXPORT_TYPES[type].label} <span className="faint">{EXPORT_TYPES[type].holds}</span>
          </Button>
        ))}
      </div>
    </Dialog>
  );
}
