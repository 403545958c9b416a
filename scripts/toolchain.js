// Finds the pinned compilers, or installs them from conda-forge with micromamba.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const EMSCRIPTEN = '4.0.9';

const PACKAGES = {
  emscripten: [`emscripten=${EMSCRIPTEN}`],
  // conda-forge's Emscripten pins a Binaryen that is too old for its own -O3.
  binaryen: ['binaryen=121'],
  build: ['eigen=5.0.1', 'cmake', 'ninja'],
  // clang-tidy needs the compiler's own headers.
  lint: ['clang-tools=21', 'clang=21', 'ruff=0.16'],
  // A current release, for the tests of hosts.
  node: ['nodejs=26'],
};

const cache = process.env.LATENTREC_TOOLCHAIN ?? join(homedir(), '.cache', 'latentrec');

function versionOf(program) {
  return spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout ?? '';
}

export const isInstalled = (program) => versionOf(program) !== '';

/** The folder of a conda-forge environment with `packages`, which is created on first use. */
export function environment(name, packages = PACKAGES[name]) {
  const prefix = join(cache, name);
  if (existsSync(join(prefix, 'conda-meta', 'history'))) return prefix;
  if (!isInstalled('micromamba')) {
    throw new Error(
      `This needs ${packages.join(', ')}. Install micromamba (https://mamba.readthedocs.io) and run it again. ` +
        `To build the engine without it, put Emscripten ${EMSCRIPTEN}, CMake and Ninja on PATH and set CMAKE_PREFIX_PATH to Eigen 5.0.1.`,
    );
  }
  console.log(`Installing ${packages.join(', ')} in ${prefix}`);
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  execFileSync('micromamba', ['create', ...options, ...packages], { stdio: 'inherit' });
  return prefix;
}

/** The variables under which `emcmake cmake` builds the engine. They are not for the tests: this PATH has another Node. */
export function compilerVariables() {
  // Emscripten calls tsc to write the engine's types.
  const path = [join(import.meta.dirname, '..', 'node_modules', '.bin'), process.env.PATH];
  if (!isInstalled('micromamba') && versionOf('emcc').includes(` ${EMSCRIPTEN} `)) {
    return { ...process.env, PATH: path.join(delimiter) };
  }
  const [emscripten, binaryen, build] = ['emscripten', 'binaryen', 'build'].map((name) => environment(name));
  return {
    ...process.env,
    PATH: [join(emscripten, 'bin'), join(build, 'bin'), ...path].join(delimiter),
    EM_BINARYEN_ROOT: binaryen,
    CMAKE_PREFIX_PATH: build,
  };
}
