import { fileName } from '../state/files.ts';
import { notify } from '../state/session.ts';

/** The path is `null` where the user cancelled. */
export const notifySaved = (path: string | null): void => void (path && notify(`Saved ${fileName(path)}.`));
