// The compiled engines, and where their files are.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EMSCRIPTEN } from './toolchain.js';

export const root = join(import.meta.dirname, '..');
export const committed = join(root, 'bindings', 'engine');
export const [quick, release] = ['quick', 'release'].map((kind) => join(root, 'build', kind));
export const stampFile = join(committed, 'stamp');
/** Names the engines that were last asked for with --quick, for as long as builds are to stay quick. */
export const quickFile = join(quick, 'engines');

export const ENGINES = {
  engine: { settings: [], outputs: ['engine.js', 'engine.wasm', 'engine.d.ts'] },
  threads: { settings: ['-DLATENTREC_THREADS=ON'], outputs: ['threads.js', 'threads.wasm'] },
  serve: { settings: ['-DLATENTREC_SERVE=ON'], outputs: ['serve.js', 'serve.wasm', 'serve.d.ts'] },
};

/** A hash of all that the engines are compiled from. */
export function stamp() {
  const sources = ['bindings', 'src'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true })
      .filter((name) => /\.([ch]pp|pre\.js)$/.test(name))
      .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
  );
  const hash = createHash('sha256').update(EMSCRIPTEN);
  for (const name of ['CMakeLists.txt', ...sources.sort()]) {
    hash.update(`${name}\0`).update(readFileSync(join(root, name)));
  }
  return `${hash.digest('hex')}\n`;
}

export const isCommittedCurrent = () => readFileSync(stampFile, 'utf8') === stamp();

/** The engines that a quick build stands in for. There are none while the committed ones are current. */
export function quickEngines() {
  return existsSync(quickFile) && !isCommittedCurrent() ? readFileSync(quickFile, 'utf8').split(' ') : [];
}

/** The folder with the latest build of an engine. */
export function folderOf(name) {
  const isUncommitted = !existsSync(join(committed, `${name}.wasm`));
  return isUncommitted || quickEngines().includes(name) ? join(quick, name) : committed;
}
