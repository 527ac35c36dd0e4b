// All that the service needs from the program that it runs in.
import type { HostMessage, MenuCommand } from '../model/messages.ts';

/** One connection to a page. */
export interface Transport {
  /** A frame's pixels are the transport's to keep or to free. */
  post(message: HostMessage): void;
  onMessage(listener: (message: unknown) => void): void;
  onClose(listener: () => void): void;
}

export interface FileFilter {
  name: string;
  extensions: string[];
}

export interface OpenQuestion {
  title: string;
  kind: 'file' | 'folder';
  several?: boolean;
  /** A new folder will do. */
  mayCreate?: boolean;
  /** Where to start looking. */
  near?: string | undefined;
  filters?: FileFilter[];
}

export interface SaveQuestion {
  title: string;
  button?: string;
  suggested: string;
  filters: FileFilter[];
}

/** What only the user's desktop can do. The paths that it gives are the user's own choice. */
export interface Host {
  /** Empty if the user cancelled. */
  chooseToOpen(question: OpenQuestion): Promise<string[]>;
  chooseToSave(question: SaveQuestion): Promise<string | undefined>;
  confirm(question: { text: string; detail: string; button: string }): Promise<boolean>;
  showMenu(commands: MenuCommand[], recent: string[]): void;
  copyText(text: string): void;
  /** Opens what the clipboard holds. */
  paste(): void;
}
