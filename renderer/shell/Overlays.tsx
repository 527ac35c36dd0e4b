import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { SaveCheck } from '../review/index.ts';
import { useSession } from '../state/session.ts';
import { GoTo } from './GoTo.tsx';
import { Palette } from './Palette.tsx';
import { Shortcuts } from './Shortcuts.tsx';

const DIALOGS = { palette: Palette, shortcuts: Shortcuts, 'go-to': GoTo, 'save-check': SaveCheck };
const READING_MS = { least: 2000, perCharacter: 60 };

export function Overlays(): ReactNode {
  const Dialog = useSession(({ dialog }) => dialog && DIALOGS[dialog]);
  const message = useSession(({ notice }) => notice?.message);
  return (
    <Toast.Provider>
      {Dialog && <Dialog onClose={() => useSession.setState({ dialog: undefined })} />}
      {message && (
        <Toast.Root
          key={message}
          className="toast"
          duration={READING_MS.least + READING_MS.perCharacter * message.length}
          onOpenChange={() => useSession.setState({ notice: undefined })}
        >
          <Toast.Description>{message}</Toast.Description>
        </Toast.Root>
      )}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}
