import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { defineConfig, type EnvironmentOptions } from 'vite';

type Bundle = NonNullable<NonNullable<EnvironmentOptions['build']>['rolldownOptions']>;

// Dependencies are bundled, because finding modules is most of Node's start-up.
function bundle(rolldownOptions: Bundle, build: EnvironmentOptions['build'] = {}): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true },
    build: { target: 'node20.19', emptyOutDir: false, reportCompressedSize: false, rolldownOptions, ...build },
  };
}

const script = (name: string, input: string): Bundle => ({
  input,
  output: { format: 'cjs', entryFileNames: `${name}.cjs`, codeSplitting: false, dynamicImportInCjs: false },
});

const environments = {
  library: bundle(
    {
      input: { index: 'app/index.ts', matcher: 'app/checks/matcher.ts' },
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
    { emptyOutDir: true },
  ),
  command: bundle(script('command', 'app/cli/main.ts'), { minify: true, license: { fileName: 'licences.md' } }),
  // Jest loads CommonJS unless it is told otherwise.
  jest: bundle(script('matcher', 'app/checks/matcher.ts')),
  launcher: bundle(script('cli', 'app/cli/launcher.ts')),
};

/** The cache holds whatever a typical command had to compile. */
function recordCodeCache(): void {
  const command = ['dist/cli.cjs', 'compare', 'assets/samples/half-texel.png', 'assets/samples/half-texel.png'];
  execFileSync(process.execPath, command, { env: { ...process.env, PLANESCOPE_RECORD_CODE_CACHE: '1' } });
}

// The library and the command line.
export default defineConfig({
  environments,
  builder: {
    async buildApp(builder) {
      for (const [name, environment] of Object.entries(builder.environments)) {
        if (name in environments) await builder.build(environment);
      }
      chmodSync('dist/cli.cjs', 0o755);
      recordCodeCache();
    },
  },
});
