// Builds dist/ from the TypeScript wrapper and the compiled engine.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, transform } from 'esbuild';
import ts from 'typescript';

const root = join(import.meta.dirname, '..');
const [wrapper, engine, dist] = ['bindings/js', 'bindings/engine', 'dist'].map((folder) =>
  join(root, folder),
);

const STYLE = {
  format: 'esm',
  target: 'es2022',
  minify: true,
  charset: 'utf8',
};
/** "AGFzbQ" is how WebAssembly's magic number starts in base64. */
const EMBEDDED = /AGFzbQ[\w+/=]+/;

function replaced(code, pattern, replacement) {
  if (code.search(pattern) < 0) throw new Error(`Emscripten's output no longer has ${pattern}.`);
  return code.replace(pattern, replacement);
}

const bytesIn = (engine) => Buffer.from(EMBEDDED.exec(engine)[0], 'base64');

function fromHex(text) {
  const bytes = new Uint8Array(text.length / 2);
  const digit = (code) => (code & 15) + 9 * (code >> 6);
  for (let at = 0; at < bytes.length; at++)
    bytes[at] = 16 * digit(text.charCodeAt(2 * at)) + digit(text.charCodeAt(2 * at + 1));
  return bytes;
}

/** Base64 hides the repeats in the bytes from gzip and Brotli. Hex is longer, but an eighth smaller to download. */
function withHex(engine) {
  const call = new RegExp(`base64Decode\\(["']${EMBEDDED.source}["']\\)`);
  return replaced(engine, call, `(${fromHex})("${bytesIn(engine).toString('hex')}")`);
}

/** Its workers load the file under any name, and without the program's flags, some of which a worker refuses. */
function forNode(threads) {
  return replaced(
    threads,
    /new URL\(["']threads\.js["'], ?import\.meta\.url\), ?\{/,
    'new URL(import.meta.url),{execArgv:[],',
  );
}

/**
 * The threaded engine without what bundlers trip over: Node's imports, a top-level await, and workers that load
 * a file by its address. These workers start from a Blob, and are sent the compiled module.
 */
async function forTheWeb(threads) {
  const factory = replaced(threads, /export default Module;[^]*/, '');
  const withoutNode = replaced(factory, /var ENVIRONMENT_IS_NODE ?=[^;]*;/, '');
  const define = { ENVIRONMENT_IS_NODE: 'false', 'import.meta.url': '""' };
  const compact = async (code) => (await transform(code, { ...STYLE, define })).code;
  const worker = await compact(`${replaced(withoutNode, EMBEDDED, '')} Module();`);
  return compact(`${withHex(withoutNode)}
    export default () => Module({ mainScriptUrlOrBlob: new Blob([${JSON.stringify(worker)}], { type: 'text/javascript' }) });`);
}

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

const [single, threads] = ['engine.js', 'threads.js'].map((name) => readFileSync(join(engine, name), 'utf8'));
const { outputFiles } = await build({
  ...STYLE,
  entryPoints: {
    index: 'index.ts',
    threads: 'threads.ts',
    'threads-node': 'threads-node.ts',
    workerd: 'workerd.ts',
    csv: 'csv/index.ts',
  },
  absWorkingDir: wrapper,
  outdir: dist,
  bundle: true,
  // The entry points share their classes, so a table from one is recognized by another.
  splitting: true,
  platform: 'browser',
  external: ['./engine.wasm', './engine/web.threads.js', './engine/node.threads.js'],
  plugins: [
    {
      name: 'hex',
      setup: (bundler) =>
        bundler.onLoad({ filter: /engine[\\/]engine\.js$/ }, () => ({ contents: withHex(single) })),
    },
  ],
  write: false,
});

const files = new Map([
  ...outputFiles.map(({ path, contents }) => [path, contents]),
  ...declarations(['index.d.ts', 'threads.d.ts', 'csv/index.d.ts']),
  [join(dist, 'engine.wasm'), bytesIn(single)],
  [join(dist, 'engine', 'node.threads.js'), forNode(threads)],
  [join(dist, 'engine', 'web.threads.js'), await forTheWeb(threads)],
]);
for (const [path, contents] of files) {
  mkdirSync(dirname(path), { recursive: true });
  // Packing builds again, and must not cut a file short while another process reads it.
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(contents))) writeFileSync(path, contents);
}
for (const name of readdirSync(dist, { recursive: true })) {
  if (/\.[jt]s$/.test(name) && !files.has(join(dist, name))) rmSync(join(dist, name));
}
