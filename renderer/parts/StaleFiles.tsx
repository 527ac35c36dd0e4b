import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StaleFile } from '../../app/model/image.ts';
import { withShortNames } from '../state/labels.ts';
import { Remedies } from './Remedies.tsx';

/** Says that a picture is no longer its file's. `explained` gives the whole cause. */
export function StaleFiles({ files, explained }: { files: readonly StaleFile[]; explained?: boolean }): ReactNode {
  const faults = new Map(files.map(({ path, problem }) => [path, problem]));
  if (faults.size === 0) return null;
  return (
    <div className="stale" role="status" aria-label="Out of date">
      {Array.from(faults, ([path, fault]) => {
        const name = withShortNames(path, [{ path }]);
        const cause = explained ? withShortNames(fault.text, [{ path }]) : `${name} can no longer be read.`;
        return (
          <div key={path} title={fault.text}>
            <TriangleAlert />
            <p className="grow">
              {fault.code === 'missing-file' ? `${name} is gone.` : cause} This is its last good picture.
            </p>
            <Remedies of={fault} />
          </div>
        );
      })}
    </div>
  );
}
