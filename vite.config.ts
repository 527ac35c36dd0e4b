import { existsSync } from 'node:fs';
import { defineConfig } from 'vite';

const entries = { cli: 'app/cli/main.ts', index: 'app/index.ts', matcher: 'app/checks/matcher.ts' };

// The command line and the library. Dependencies are bundled, because finding modules is most of Node's start-up.
export default defineConfig({
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20.19',
    outDir: 'dist',
    license: { fileName: 'licences.md' },
    reportCompressedSize: false,
    rolldownOptions: {
      input: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
