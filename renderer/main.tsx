import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './styles/index.css';
import { createRoot } from 'react-dom/client';
import { NUMBER_FONT } from './parts/picture/annotations.ts';
import { App } from './shell/App.tsx';
import { mirrorMenu } from './shell/native-menu.ts';
import { start } from './shell/start.ts';

// A canvas does not wait for a font, so the one for numbers on pixels must be there first.
await Promise.all([start(), document.fonts.load(`12px ${NUMBER_FONT}`)]);
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
mirrorMenu();
