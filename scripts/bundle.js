// Builds dist/ from the TypeScript wrapper and the compiled engine.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const [wrapper, engine, dist] = ['bindings/js', 'bindings/engine', 'dist'].map((folder) =>
  join(root, folder),
);

const { outputFiles } = await build({
  entryPoints: { index: 'index.ts', threads: 'threads.ts', workerd: 'workerd.ts', csv: 'csv/index.ts' },
  absWorkingDir: wrapper,
  outdir: dist,
  bundle: true,
  // The entry points share their classes, so a table from one is recognized by another.
  splitting: true,
  format: 'esm',
  platform: 'browser',
  target: 'es2022',
  minifySyntax: true,
  minifyWhitespace: true,
  charset: 'utf8',
  external: ['./engine.wasm', './engine/threads.js'],
  write: false,
});
mkdirSync(join(dist, 'engine'), { recursive: true });
for (const { path, contents } of outputFiles) writeFileSync(path, contents);
for (const name of readdirSync(dist).filter((name) => name.endsWith('.js'))) {
  if (!outputFiles.some(({ path }) => path === join(dist, name))) rmSync(join(dist, name));
}

copyFileSync(join(engine, 'threads.js'), join(dist, 'engine', 'threads.js'));
// "AGFzbQ" is how WebAssembly's magic number starts in base64.
const [embedded] = /AGFzbQ[\w+/=]+/.exec(readFileSync(join(engine, 'engine.js'), 'utf8'));
writeFileSync(join(dist, 'engine.wasm'), Buffer.from(embedded, 'base64'));

const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const declarations = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', join(dist, 'types')];
execFileSync(process.execPath, [compiler, '--project', root, ...declarations], { stdio: 'inherit' });
