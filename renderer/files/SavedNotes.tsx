import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Note } from '../../app/model/notes.ts';
import { settingsText } from '../parts/notices.ts';
import { fileName } from '../state/files.ts';
import { withShortNames } from '../state/labels.ts';
import { useSession } from '../state/session.ts';
import { IconButton } from '../ui/Button.tsx';

/** The remedies of such a note are the only statement of the file's layout. */
function howToRead({ code, remedies }: Note): string {
  if (code !== 'reads-back') return '';
  const ways = remedies.flatMap((remedy) => {
    if (remedy.kind === 'read') return `as ${remedy.settings.raw}`;
    return remedy.kind === 'assume' ? `with ${settingsText(remedy.settings)}` : [];
  });
  return ` Read it ${ways.join(' ')}.`;
}

const dismiss = (path: string): void =>
  useSession.setState(({ saved }) => ({ saved: saved.filter((each) => each.path !== path) }));

/** What exports had to change or could not record. It has room of its own, since it stays. */
export function SavedNotes(): ReactNode {
  const saved = useSession((session) => session.saved);
  return (
    <ul className="saved-notes" aria-label="Notes on exports" aria-live="polite">
      {saved.map(({ path, notes }) => (
        <li key={path}>
          <b title={path}>Saved {fileName(path)}.</b>
          <div className="grow">
            {notes.map((note) => (
              <p key={note.text}>{withShortNames(note.text, [{ path }]) + howToRead(note)}</p>
            ))}
          </div>
          <IconButton icon={X} label={`Close the notes on ${fileName(path)}`} onClick={() => dismiss(path)} />
        </li>
      ))}
    </ul>
  );
}
