import { ArrowUpDown, Ellipsis, RotateCw, Undo2 } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { type CheckResult, fileOf } from '../../app/model/checks/results.ts';
import type { Target } from '../../app/model/checks/review.ts';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { CommandDropdown } from '../parts/commands/CommandMenu.tsx';
import { Thumbnail, usePreview } from '../parts/picture/Thumbnail.tsx';
import { useDocument } from '../state/document.ts';
import { IconButton } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { RowList } from '../ui/RowList.tsx';
import { type Entry, useChecks } from './checks.ts';
import { FolderSettingList } from './FolderSettings.tsx';
import { resultGist } from './gist.ts';
import { namedPlacesOf } from './places.ts';
import { RunProgress, Tally } from './RunProgress.tsx';
import { StatusIcon } from './Status.tsx';
import { select, shownNameOf } from './selection.ts';

function Picture({ result }: { result: CheckResult }): ReactNode {
  const { source } = result.status === 'missing' ? result.reference : result.actual;
  return <Thumbnail preview={usePreview(source, 48, 36)} />;
}

const CheckRow = memo(function CheckRow({ entry, top }: { entry: Entry; top: number }): ReactNode {
  const { check, result, previous = result } = entry;
  const current = useDocument((document) => shownNameOf(document) === check.name);
  const approved = useChecks(({ approvals }) => approvals.some(({ baseline }) => baseline === fileOf(check.reference)));
  return (
    <li className="file check" style={{ top }} aria-current={current} data-status={result?.status}>
      <button
        type="button"
        tabIndex={-1}
        title={[check.name, ...(result?.reasons ?? [])].join('\n')}
        onClick={() => select(entry)}
      >
        {previous ? <Picture result={previous} /> : <span className="thumbnail" />}
        <span className="grow">
          <b className="path">
            <bdi>{check.name}</bdi>
          </b>
          <span className="gist">
            <StatusIcon status={result?.status} />
            {result ? resultGist(result, approved) : 'Not checked yet'}
          </span>
        </span>
      </button>
    </li>
  );
});

/** Approving writes to one of two folders, so which is which is always in view. */
function Places({ target }: { target: Target }): ReactNode {
  return (
    <div className="review-places">
      <dl className="facts grow">
        {namedPlacesOf(target).map(({ role, path, name }) => (
          <div key={role} title={path}>
            <dt>{role}</dt>
            <dd>{name}</dd>
          </div>
        ))}
      </dl>
      {'actual' in target && <CommandIcon id="swap-folders" icon={ArrowUpDown} />}
    </div>
  );
}

export function ReviewList(): ReactNode {
  const target = useDocument((document) => document.review?.target);
  const shown = useDocument(shownNameOf);
  const entries = useChecks((checks) => checks.entries);
  const shownIndex = entries.findIndex(({ check }) => check.name === shown);
  return (
    <>
      <h2 className="panel-title">
        <span className="grow">
          Checks <span className="faint">{entries.length > 0 && formatCount(entries.length)}</span>
        </span>
        <CommandIcon id="undo-approval" icon={Undo2} />
        <CommandIcon id="run-checks" icon={RotateCw} />
        <CommandDropdown section="review">
          <IconButton icon={Ellipsis} label="More ways to review" />
        </CommandDropdown>
      </h2>
      {target && (
        <div className="review-head">
          <Places target={target} />
          {'actual' in target && <FolderSettingList folders={target} />}
          <Tally />
          {shown !== undefined && <RunProgress />}
        </div>
      )}
      <RowList label="Checks" items={entries} current={shownIndex}>
        {(entry, top) => <CheckRow key={entry.check.name} entry={entry} top={top} />}
      </RowList>
    </>
  );
}
