import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { ExportAs } from '../panes/index.ts';
import { Offers } from '../parts/Remedies.tsx';
import { FolderSettingsDialog, SaveCheck } from '../review/index.ts';
import { useSession } from '../state/session.ts';
import { GoTo } from './GoTo.tsx';
import { Palette } from './Palette.tsx';
import { Shortcuts } from './Shortcuts.tsx';

const DIALOGS = {
  palette: Palette,
  shortcuts: Shortcuts,
  'go-to': GoTo,
  'save-check': SaveCheck,
  'export-as': ExportAs,
  'folder-settings': FolderSettingsDialog,
};
const READING_MS = { least: 2000, perCharacter: 60, perOffer: 5000 };

export function Overlays(): ReactNode {
  const Dialog = useSession(({ dialog }) => dialog && DIALOGS[dialog]);
  const { message, offers = [] } = useSession(({ notice }) => notice) ?? {};
  const dismiss = (): void => useSession.setState({ notice: undefined });
  return (
    <Toast.Provider>
      {Dialog && <Dialog onClose={() => useSession.setState({ dialog: undefined })} />}
      {message && (
        <Toast.Root
          key={message}
          className="toast"
          duration={READING_MS.least + READING_MS.perCharacter * message.length + READING_MS.perOffer * offers.length}
          onOpenChange={dismiss}
        >
          <Toast.Description>{message}</Toast.Description>
          <Offers offers={offers} onTaken={dismiss} />
        </Toast.Root>
      )}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}
