import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const license = { fileName: 'licences.md' };

// The targets are those of Electron 41, the oldest runtime supported.
const node = { target: 'node24', externalizeDeps: false, license };

export default defineConfig({
  main: {
    build: { ...node, lib: { entry: 'main/index.ts' } },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { ...node, lib: { entry: 'main/preload.ts', formats: ['cjs'] } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      target: 'chrome146',
      minify: true,
      license,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
