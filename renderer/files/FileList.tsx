import { Bookmark, Ellipsis, FolderOpen, X } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ErrorCode } from '../../app/model/errors.ts';
import { sourceName } from '../../app/model/source.ts';
import type { OpenFile } from '../../app/model/workspace.ts';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { CommandDropdown } from '../parts/commands/CommandMenu.tsx';
import { Thumbnail, usePreview } from '../parts/picture/Thumbnail.tsx';
import { useDocument } from '../state/document.ts';
import { removeFile, setCurrent, setReference } from '../state/files.ts';
import { imageLabel, listedName } from '../state/labels.ts';
import { IconButton } from '../ui/Button.tsx';
import { Name } from '../ui/Name.tsx';
import { RowList } from '../ui/RowList.tsx';
import { Welcome } from './Welcome.tsx';

const FAULT_LABELS: Partial<Record<ErrorCode, string>> = { 'missing-file': 'Gone', 'unknown-layout': 'Needs a layout' };

const FileRow = memo(function FileRow({ file, top }: { file: OpenFile; top: number }): ReactNode {
  const { id, source } = file;
  const current = useDocument((document) => document.current === id);
  const reference = useDocument((document) => document.reference === id);
  const preview = usePreview(source, 48, 36);
  const image = preview.value?.layer.stage.image;
  const fault = preview.error ?? image?.stale?.[0]?.problem;
  const name = useDocument((document) => listedName(document, file));
  const toggleReference = (): void => setReference(reference ? undefined : id);
  return (
    <li className="file" style={{ top }} aria-current={current} onContextMenu={toggleReference}>
      <button type="button" tabIndex={-1} title={fault?.text ?? sourceName(source)} onClick={() => setCurrent(id)}>
        <Thumbnail preview={preview} />
        <span className="grow">
          <b>
            <Name text={name} />
          </b>
          <span className={`format ${fault ? 'warning' : 'faint'}`}>
            {fault ? (FAULT_LABELS[fault.code] ?? 'Cannot be read') : image && imageLabel(image)}
          </span>
        </span>
      </button>
      <span className="file-actions">
        <IconButton icon={X} label={`Close ${name}`} tabIndex={-1} onClick={() => removeFile(id)} />
        <IconButton
          icon={Bookmark}
          label={`${name} as the reference`}
          aria-pressed={reference}
          tabIndex={-1}
          onClick={toggleReference}
        />
      </span>
    </li>
  );
});

export function FileList(): ReactNode {
  const files = useDocument((document) => document.files);
  const currentIndex = useDocument((document) => document.files.findIndex(({ id }) => id === document.current));
  return (
    <>
      <h2 className="panel-title">
        <span className="grow">
          Files <span className="faint">{files.length > 1 && files.length}</span>
        </span>
        <CommandIcon id="open" icon={FolderOpen} />
        <CommandDropdown section="open">
          <IconButton icon={Ellipsis} label="More ways to open and save" />
        </CommandDropdown>
      </h2>
      <RowList label="Files" items={files} current={currentIndex}>
        {(file, top) => <FileRow key={file.id} file={file} top={top} />}
      </RowList>
      <Welcome />
    </>
  );
}
