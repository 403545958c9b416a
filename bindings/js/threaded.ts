import glue from '../engine/threads.js';
import script from '../engine/threads.script';
import embedded from '../engine/threads.wasm';
import { compile } from './engine/embedded.js';
import { instantiate, lazily } from './engine/start.js';
import { integerIn } from './errors.js';
import { library, type Library } from './library.js';

const MOST_THREADS = 64;
/** Past this, memory is the limit and more threads gain little. */
const MOST_THREADS_BY_DEFAULT = 8;

/** In pages of 64 KB. The first two are INITIAL_MEMORY and MAXIMUM_MEMORY in CMakeLists.txt. */
const [INITIAL_PAGES, MOST_PAGES, FEWEST_PAGES] = [64, 65_536, 1024];

export interface ThreadOptions {
  /** How many threads to use, the caller's included. By default one per core, up to 8. The result does not depend on it. */
  threads?: number;
}

/** @internal What differs between a browser and Node. */
export interface ThreadHost {
  cores(): number;
  /** Runs `script` on a new thread, as `new Worker` would run a file. */
  spawn(script: string, name: string): Pick<Worker, 'postMessage' | 'terminate'>;
}

/** @internal */
export function unavailable(reason: string, options?: ErrorOptions): Error {
  return new Error(
    `Threads are unavailable here, because ${reason} Or import from 'latentrec', which gives the same results on one thread.`,
    options,
  );
}

function checkSharing(): void {
  if (globalThis.crossOriginIsolated === false) {
    throw unavailable(
      'this page is not cross-origin isolated and so has no SharedArrayBuffer. ' +
        'Serve it over HTTPS or localhost with the headers "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".',
    );
  }
  if (typeof SharedArrayBuffer === 'undefined')
    throw unavailable('this host has no SharedArrayBuffer. Use one that has.');
}

/** Shared memory reserves its maximum at once, and iOS refuses 4 GB (emscripten#19144). This takes what it can get. */
function sharedMemory(maximum = MOST_PAGES): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
  } catch (cause) {
    if (maximum > FEWEST_PAGES) return sharedMemory(maximum / 2);
    throw unavailable('this host refused 64 MB of shared memory. Free some memory.', { cause });
  }
}

/** @internal */
export function threaded(host: ThreadHost): Library<ThreadOptions> {
  function readThreads(threads: unknown = Math.min(host.cores(), MOST_THREADS_BY_DEFAULT)): number {
    checkSharing();
    return integerIn('threads', threads, 1, MOST_THREADS);
  }
  // The glue calls this with `new`, and with `mainScriptUrlOrBlob`: see bindings/threads.pre.js.
  function Worker(text: string, { name }: { name: string }) {
    return host.spawn(text, name);
  }
  const start = async () =>
    instantiate(glue, await compile(embedded), {
      wasmMemory: sharedMemory(),
      mainScriptUrlOrBlob: script,
      Worker,
    });
  return library<ThreadOptions>(lazily(start), readThreads);
}
