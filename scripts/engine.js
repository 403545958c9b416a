// Compiles bindings/engine when its stamp is stale.
//   --quick [ENGINE…]  skips link-time optimization, and builds only `engine` unless others are named.
//                      Later builds stay quick, until one is given --release.
//   --check            compiles afresh, and compares with what is committed.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compilerVariables, EMSCRIPTEN, isInstalled } from './toolchain.js';

const root = join(import.meta.dirname, '..');
const committed = join(root, 'bindings', 'engine');
const stampFile = join(committed, 'stamp');
/** Names the engines of the last quick build, for as long as builds are to stay quick. */
const quickFile = join(root, 'build', 'quick', 'engines');
/** By CMake target. */
const ENGINES = {
  engine: { hasThreads: false, outputs: ['engine.js', 'engine.d.ts'] },
  threads: { hasThreads: true, outputs: ['threads.js'] },
};

function hashOfSources() {
  const sources = ['bindings', 'src'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true })
      .filter((name) => /\.[ch]pp$/.test(name))
      .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
  );
  const hash = createHash('sha256').update(EMSCRIPTEN);
  for (const name of ['CMakeLists.txt', ...sources.sort()]) {
    hash.update(`${name}\0`).update(readFileSync(join(root, name)));
  }
  return hash.digest('hex');
}

/** Returns each output's name and path. */
function compile(names, isQuick) {
  // With a base folder, ccache shares its results between clones.
  const options = { env: { CCACHE_BASEDIR: root, ...compilerVariables() }, stdio: 'inherit' };
  return names.flatMap((name) => {
    if (!Object.hasOwn(ENGINES, name))
      throw new Error(`There is no engine "${name}". Name any of: ${Object.keys(ENGINES).join(', ')}.`);
    const { hasThreads, outputs } = ENGINES[name];
    const folder = join(root, 'build', isQuick ? 'quick' : 'release', hasThreads ? 'threads' : 'single');
    if (!existsSync(join(folder, 'build.ninja'))) {
      const settings = [
        `-DLATENTREC_THREADS=${hasThreads}`,
        `-DLATENTREC_QUICK=${isQuick}`,
        `-DCMAKE_CXX_COMPILER_LAUNCHER=${isQuick && isInstalled('ccache') ? 'ccache' : ''}`,
        '-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=BOTH',
      ];
      execFileSync('emcmake', ['cmake', '-G', 'Ninja', '-S', root, '-B', folder, ...settings], options);
    }
    execFileSync('cmake', ['--build', folder, '--', '--quiet', '-k0'], options);
    return outputs.map((output) => [output, join(folder, output)]);
  });
}

const { values: flags, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, release: { type: 'boolean' }, check: { type: 'boolean' } },
  allowPositionals: true,
});
const hash = hashOfSources();
const isCurrent = readFileSync(stampFile, 'utf8') === `${hash}\n`;

function install(outputs, stamp) {
  for (const [name, path] of outputs) copyFileSync(path, join(committed, name));
  writeFileSync(stampFile, `${stamp}\n`);
}

if (flags.release) rmSync(quickFile, { force: true });
if (flags.check) {
  rmSync(join(root, 'build', 'release'), { recursive: true, force: true });
  const differing = compile(Object.keys(ENGINES), false).filter(
    ([name, path]) => !readFileSync(path).equals(readFileSync(join(committed, name))),
  );
  const stale = [...differing.map(([name]) => name), ...(isCurrent ? [] : ['stamp'])];
  if (stale.length > 0)
    throw new Error(
      `bindings/engine is not what the sources build (${stale.join(', ')}). Run "npm run build -- --release" and commit it.`,
    );
  console.log('bindings/engine matches the sources.');
} else if (flags.quick || (!isCurrent && existsSync(quickFile))) {
  const asked = positionals.length > 0 ? positionals : ['engine'];
  const names = flags.quick ? asked : readFileSync(quickFile, 'utf8').split(' ');
  install(compile(names, true), 'quick');
  writeFileSync(quickFile, names.join(' '));
  console.error(`A quick build of: ${names.join(', ')}. Before you commit it: npm run build -- --release`);
} else if (!isCurrent) {
  install(compile(Object.keys(ENGINES), false), hash);
}
