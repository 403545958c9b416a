// Node 20 cannot run TypeScript. Packages stay external, so `latentrec` is the built package that users get.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

await build({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: ['main.ts', 'hosts/*.entry.ts'],
  entryNames: '[name]',
  outdir: 'build',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
await import('./build/main.js');
