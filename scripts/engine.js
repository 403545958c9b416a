// Compiles bindings/engine when its stamp is stale.
//   --quick [ENGINE…]  skips link-time optimization, and builds only `engine` unless others are named.
//                      Later builds stay quick, until one is given --release.
//   --check            compiles afresh, and compares with what is committed.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import {
  committed,
  ENGINES,
  folderOf,
  isCommittedCurrent,
  quick,
  quickEngines,
  quickFile,
  release,
  root,
  stamp,
  stampFile,
} from './engines.js';
import { compilerVariables, isInstalled } from './toolchain.js';

/** Returns the path of each file that it makes. */
function compile(names, isQuick) {
  // With a base folder, ccache shares its results between clones.
  const options = { env: { CCACHE_BASEDIR: root, ...compilerVariables() }, stdio: 'inherit' };
  return names.flatMap((name) => {
    const folder = join(isQuick ? quick : release, name);
    if (!existsSync(join(folder, 'build.ninja'))) {
      const settings = [
        ...ENGINES[name].settings,
        `-DLATENTREC_QUICK=${isQuick}`,
        `-DCMAKE_CXX_COMPILER_LAUNCHER=${isQuick && isInstalled('ccache') ? 'ccache' : ''}`,
        '-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=BOTH',
      ];
      execFileSync('emcmake', ['cmake', '-G', 'Ninja', '-S', root, '-B', folder, ...settings], options);
    }
    execFileSync('cmake', ['--build', folder, '--', '--quiet', '-k0'], options);
    return ENGINES[name].outputs.map((output) => join(folder, output));
  });
}

const committedAs = (path) => join(committed, basename(path));
const all = Object.keys(ENGINES);

function check() {
  rmSync(release, { recursive: true, force: true });
  const differing = compile(all, false).filter(
    (path) => !readFileSync(path).equals(readFileSync(committedAs(path))),
  );
  const stale = [...differing.map((path) => basename(path)), ...(isCommittedCurrent() ? [] : ['stamp'])];
  if (stale.length > 0)
    throw new Error(
      `bindings/engine is not what the sources build (${stale.join(', ')}). Run "npm run build -- --release" and commit it.`,
    );
  console.log('bindings/engine matches the sources.');
}

/** The engines stay in build/quick. Only their types are copied, for the type checker. */
function buildQuickly(names) {
  const unbuilt = all.filter((name) => !existsSync(join(folderOf(name), `${name}.wasm`)));
  for (const path of compile([...new Set([...names, ...unbuilt])], true))
    if (path.endsWith('.d.ts')) copyFileSync(path, committedAs(path));
  console.error(`A quick build of: ${names.join(', ')}. Before you commit: npm run build -- --release`);
}

function buildForRelease() {
  const wanted = stamp();
  for (const path of compile(all, false)) copyFileSync(path, committedAs(path));
  writeFileSync(stampFile, wanted);
}

const { values: flags, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, release: { type: 'boolean' }, check: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no engine "${unknown}". Name any of: ${all.join(', ')}.`);
if (flags.release) rmSync(quickFile, { force: true });
if (flags.quick) {
  mkdirSync(quick, { recursive: true });
  writeFileSync(quickFile, positionals.join(' ') || 'engine');
}

if (flags.check) check();
else if (quickEngines().length > 0) buildQuickly(quickEngines());
else if (!isCommittedCurrent()) buildForRelease();
