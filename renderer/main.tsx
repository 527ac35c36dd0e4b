import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './styles/index.css';
import { createRoot } from 'react-dom/client';
import { on } from './bridge.ts';
import { listenToKeys } from './commands/keyboard.ts';
import { mirrorMenu } from './commands/native-menu.ts';
import { startFiles } from './files/start.ts';
import { NUMBER_FONT } from './panes/annotations.ts';
import { App } from './shell/App.tsx';
import { endDrag } from './store/document.ts';
import { notify, refresh } from './store/session.ts';

on('notice', ({ text }) => notify(text));
on('sourceChanged', refresh);
for (const event of ['pointerup', 'pointercancel', 'blur']) window.addEventListener(event, endDrag);
listenToKeys();

// A canvas does not wait for a font, so the one for numbers on pixels must be there first.
await Promise.all([startFiles(), document.fonts.load(`12px ${NUMBER_FONT}`)]);
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
mirrorMenu();
