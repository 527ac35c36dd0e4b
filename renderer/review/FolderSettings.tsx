// The tolerance, mask and regions that hold for every check of two folders.
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CompareOptions } from '../../app/model/checks/tolerance.ts';
import { counted, describeBox } from '../../app/model/checks/verdict.ts';
import { channelLabel } from '../../app/model/image.ts';
import { type Source, shortName, sourceKey } from '../../app/model/source.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { useDocument } from '../state/document.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Select } from '../ui/Select.tsx';
import { useChecks } from './checks.ts';
import { type FolderSettings, type Folders, foldersOf, setForFolders } from './opening.ts';
import { limitsIn, ToleranceFields } from './Tolerance.tsx';

interface Setting {
  name: string;
  value: string | false | undefined;
  /** The change that removes it. */
  without: FolderSettings;
}

function settingsOf({ mask, options = {} }: Folders): Setting[] {
  const { tolerance = {}, roi, ignore = [], channel, ignoreAlpha } = options;
  const less = (key: keyof CompareOptions): FolderSettings => ({ options: { ...options, [key]: undefined } });
  const all: Setting[] = [
    { name: 'Tolerance', value: limitsIn(tolerance).join('; '), without: less('tolerance') },
    { name: 'Mask', value: mask && shortName(mask), without: { mask: undefined } },
    { name: 'Within', value: roi && describeBox(roi), without: less('roi') },
    { name: 'Ignored', value: ignore.length > 0 && counted(ignore.length, 'region'), without: less('ignore') },
    { name: 'Channel', value: channel !== undefined && channelLabel(String(channel)), without: less('channel') },
    { name: 'Alpha', value: ignoreAlpha && 'ignored', without: less('ignoreAlpha') },
  ];
  return all.filter(({ value }) => value);
}

/** They decide what passes, so they are in view for as long as they hold. */
export function FolderSettingList({ folders }: { folders: Folders }): ReactNode {
  const settings = settingsOf(folders);
  if (settings.length === 0) return null;
  return (
    <section className="folder-settings" aria-label="For every check">
      <header>
        <span className="grow">For every check</span>
        <CommandButton id="folder-settings" className="link">
          Change
        </CommandButton>
      </header>
      <dl className="facts">
        {settings.map(({ name, value, without }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="grow">{value}</dd>
            <IconButton icon={X} label={`Remove for every check: ${name}`} onClick={() => setForFolders(without)} />
          </div>
        ))}
      </dl>
    </section>
  );
}

export function FolderSettingsDialog({ onClose }: { onClose(): void }): ReactNode {
  const [folders, files] = [useDocument(foldersOf), useDocument((document) => document.files)];
  const reference = useChecks(({ entries }) => entries.find(({ result }) => result?.status !== 'new')?.check.reference);
  const [tolerance, setTolerance] = useState(folders?.options?.tolerance);
  const [mask, setMask] = useState(folders?.mask);
  const sources = [...files.map(({ source }) => source), ...(folders?.mask ? [folders.mask] : [])];
  const masks = new Map(sources.map((source) => [sourceKey(source), source]));
  function apply(): void {
    setForFolders({ mask, options: { ...folders?.options, tolerance } });
    onClose();
  }
  return (
    <Dialog title="For every check in these folders" className="save-check" onClose={onClose}>
      <div className="section-body">
        <Select<string>
          label="Mask"
          hint="one of the open files"
          options={[...masks.keys()]}
          name={(key) => shortName(masks.get(key) as Source)}
          unset="None"
          value={mask && sourceKey(mask)}
          onChange={(key) => setMask(masks.get(key ?? ''))}
        />
        <ToleranceFields tolerance={tolerance} reference={reference} onChange={setTolerance} />
      </div>
      <div className="dialog-buttons">
        <Button onClick={onClose}>Cancel</Button>
        <Button primary onClick={apply}>
          Apply
        </Button>
      </div>
    </Dialog>
  );
}
