// Builds dist/ from the TypeScript wrapper and the compiled engine.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';
import { committed, folderOf, root } from './engines.js';

const [wrapper, dist] = ['bindings/js', 'dist'].map((folder) => join(root, folder));

const STYLE = {
  bundle: true,
  target: 'es2022',
  minify: true,
  charset: 'utf8',
  write: false,
  // The glue never loads a file, and users' bundlers must not go looking for the ones that it names.
  define: { 'import.meta.url': '""' },
};

/** The latest build of a file such as engine.wasm. */
const built = (name) => join(folderOf(name.split('.')[0]), name);

/** The inverse of `decode` in bindings/js/engine/embedded.ts, which describes the encoding. */
function encode(bytes) {
  const textOf = (byte) => ['', ' ', '!'][Math.floor(byte / 90)] + String.fromCharCode(35 + (byte % 90));
  return Array.from(bytes, textOf).join('');
}

/** The threaded engine's glue as a classic script, which is all that a thread runs. */
async function threadScript() {
  const { outputFiles } = await build({ ...STYLE, entryPoints: [built('threads.js')], format: 'iife' });
  return outputFiles[0].text;
}

/** Supplies the imports from bindings/engine that bindings/js/generated.d.ts describes. */
const engines = {
  name: 'engines',
  setup(bundler) {
    bundler.onResolve({ filter: /\.\.\/engine\/(engine|serve|threads)\.(js|wasm|script)$/ }, (request) => {
      // The wrapper has a folder of the same name.
      if (dirname(join(request.resolveDir, request.path)) !== committed) return;
      return { path: built(basename(request.path)), sideEffects: false };
    });
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: encode(readFileSync(path)),
      loader: 'text',
    }));
    bundler.onLoad({ filter: /\.script$/ }, async () => ({ contents: await threadScript(), loader: 'text' }));
  },
};

/** The declarations that `entries` lead to, by path. The rest describe internals. */
function declarations(entries) {
  const outDir = join(dist, 'types');
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(fileNames, {
    ...options,
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    outDir,
  });
  const all = new Map();
  program.emit(undefined, (path, text) => all.set(join(path), text));
  const reached = new Set(entries.map((entry) => join(outDir, entry)));
  for (const path of reached) {
    for (const { fileName } of ts.preProcessFile(all.get(path)).importedFiles) {
      const target = join(dirname(path), fileName.replace(/\.js$/, '.d.ts'));
      if (!all.has(target))
        throw new Error(`${path} imports ${fileName}. Mark the exports that lead there @internal.`);
      reached.add(target);
    }
  }
  return [...reached].map((path) => [path, all.get(path)]);
}

/** The engines that Cloudflare's runtime imports as files. */
const compiled = ['engine.wasm', 'serve.wasm'];
const { outputFiles } = await build({
  ...STYLE,
  entryPoints: {
    index: 'index.ts',
    threads: 'threads.ts',
    'threads-node': 'threads-node.ts',
    workerd: 'workerd.ts',
    csv: 'csv/index.ts',
    serve: 'serve.ts',
    'serve-workerd': 'serve-workerd.ts',
  },
  absWorkingDir: wrapper,
  outdir: dist,
  format: 'esm',
  // The entry points share their classes, so a table from one is recognized by another.
  splitting: true,
  platform: 'browser',
  external: ['node:*', ...compiled.map((name) => `./${name}`)],
  plugins: [engines],
});

// The command is a program for Node, and imports the package by name as any other would.
const command = await build({
  entryPoints: { cli: join(root, 'bindings/cli/main.ts') },
  outdir: dist,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  write: false,
});

const files = new Map([
  ...[...outputFiles, ...command.outputFiles].map(({ path, contents }) => [path, contents]),
  ...declarations(['index.d.ts', 'threads.d.ts', 'csv/index.d.ts', 'serve.d.ts']),
  ...compiled.map((name) => [join(dist, name), readFileSync(built(name))]),
]);
for (const [path, contents] of files) {
  mkdirSync(dirname(path), { recursive: true });
  // Packing builds again, and must not cut a file short while another process reads it.
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(contents))) writeFileSync(path, contents);
}
for (const name of readdirSync(dist, { recursive: true })) {
  if (/\.[jt]s$/.test(name) && !files.has(join(dist, name))) rmSync(join(dist, name));
}
