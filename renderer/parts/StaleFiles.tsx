import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isMissingFile } from '../../app/model/errors.ts';
import type { StaleFile } from '../../app/model/image.ts';
import { useDocument } from '../state/document.ts';
import { fileName } from '../state/files.ts';
import { Button } from '../ui/Button.tsx';
import { relink } from './sources.ts';

/** Says that a picture is no longer its file's. `explained` gives the whole cause. */
export function StaleFiles({ files, explained }: { files: readonly StaleFile[]; explained?: boolean }): ReactNode {
  // A check's files are where its suite says.
  const movable = useDocument((document) => document.tab !== 'review');
  const faults = new Map(files.map(({ path, problem }) => [path, problem.text]));
  if (faults.size === 0) return null;
  return (
    <div className="stale" role="status" aria-label="Out of date">
      {Array.from(faults, ([path, fault]) => {
        const [name, gone] = [fileName(path), isMissingFile(fault)];
        const cause = explained ? fault.replaceAll(path, () => name) : `${name} can no longer be read.`;
        return (
          <div key={path} title={fault}>
            <TriangleAlert />
            <p className="grow">{gone ? `${name} is gone.` : cause} This is its last good picture.</p>
            {gone && movable && (
              <Button aria-label={`Find ${name}…`} onClick={() => relink(path)}>
                Find…
              </Button>
            )}
          </div>
        );
      })}
    </div>
  );
}
