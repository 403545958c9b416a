// Compiles bindings/engine when its stamp is stale. With --check, compiles it afresh and compares instead.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { compilerVariables, EMSCRIPTEN } from './toolchain.js';

const root = join(import.meta.dirname, '..');
const committed = join(root, 'bindings', 'engine');
const stampFile = join(committed, 'stamp');
const VARIANTS = [
  { name: 'single', threads: 'OFF', outputs: ['engine.js', 'engine.d.ts'] },
  { name: 'threads', threads: 'ON', outputs: ['threads.js'] },
];

function stamp() {
  const sources = readdirSync(join(root, 'src'), { recursive: true })
    .filter((name) => /\.[ch]pp$/.test(name))
    .map((name) => `src/${name.replaceAll('\\', '/')}`);
  const hash = createHash('sha256').update(EMSCRIPTEN);
  for (const name of ['CMakeLists.txt', 'bindings/embind.cpp', ...sources.sort()]) {
    hash.update(`${name}\0`).update(readFileSync(join(root, name)));
  }
  return `${hash.digest('hex')}\n`;
}

/** Returns each output's name and path. */
function compile(variants) {
  const options = { env: compilerVariables(), stdio: 'inherit' };
  return variants.flatMap(({ name, threads, outputs }) => {
    const folder = join(root, 'build', name);
    if (!existsSync(join(folder, 'build.ninja'))) {
      const settings = [`-DLATENTREC_THREADS=${threads}`, '-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=BOTH'];
      execFileSync('emcmake', ['cmake', '-G', 'Ninja', '-S', root, '-B', folder, ...settings], options);
    }
    execFileSync('cmake', ['--build', folder, '--', '--quiet', '-k0'], options);
    return outputs.map((output) => [output, join(folder, output)]);
  });
}

const wanted = stamp();
const isCurrent = existsSync(stampFile) && readFileSync(stampFile, 'utf8') === wanted;
if (process.argv.includes('--check')) {
  for (const { name } of VARIANTS) rmSync(join(root, 'build', name), { recursive: true, force: true });
  const differing = compile(VARIANTS).filter(
    ([name, path]) => !readFileSync(path).equals(readFileSync(join(committed, name))),
  );
  const stale = [...differing.map(([name]) => name), ...(isCurrent ? [] : ['stamp'])];
  if (stale.length > 0)
    throw new Error(
      `bindings/engine is not what the sources build (${stale.join(', ')}). Run "npm run build" and commit it.`,
    );
  console.log('bindings/engine matches the sources.');
} else if (!isCurrent) {
  // --single is for quick trials: it skips the threaded engine, and so leaves the stamp stale.
  const isPartial = process.argv.includes('--single');
  mkdirSync(committed, { recursive: true });
  for (const [name, path] of compile(VARIANTS.slice(0, isPartial ? 1 : undefined)))
    copyFileSync(path, join(committed, name));
  writeFileSync(stampFile, isPartial ? '' : wanted);
}
