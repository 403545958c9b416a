import { checkHost, lazily, type Module } from './engine/engine.js';
import { integerIn } from './errors.js';
import { library, type Library } from './library.js';

const MOST_THREADS = 64;
/** Past this, memory is the limit and more threads gain little. */
const MOST_THREADS_BY_DEFAULT = 8;

export interface ThreadOptions {
  /** How many threads to use, the caller's included. By default one per core, up to 8. The result does not depend on it. */
  threads?: number;
}

function cores(): number {
  // Node 20 has no navigator.
  const host = globalThis as {
    navigator?: Navigator;
    process?: { getBuiltinModule?(name: 'os'): { availableParallelism(): number } };
  };
  return (
    host.navigator?.hardwareConcurrency ?? host.process?.getBuiltinModule?.('os').availableParallelism() ?? 2
  );
}

function readThreads(threads: unknown = Math.min(cores(), MOST_THREADS_BY_DEFAULT)): number {
  if (typeof SharedArrayBuffer === 'undefined' || globalThis.crossOriginIsolated === false) {
    throw new Error(
      'Threads are unavailable here, because this page is not cross-origin isolated and so has no SharedArrayBuffer. ' +
        'Serve it over HTTPS or localhost with the headers "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp", ' +
        "or import from 'latentrec', which gives the same results on one thread.",
    );
  }
  return integerIn('threads', threads, 1, MOST_THREADS);
}

/** @internal */
export function threaded(create: () => Promise<Module>): Library<ThreadOptions> {
  return library<ThreadOptions>(
    lazily(() => checkHost().then(create)),
    readThreads,
  );
}
