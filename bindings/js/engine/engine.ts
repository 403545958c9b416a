import type { MainModule } from '../../engine/engine.js';
import type { Work } from '../work.js';

export type {
  MainModule as Module,
  Job as JobHandle,
  Model as ModelHandle,
  Rows as RowsHandle,
  Trainer as TrainerHandle,
} from '../../engine/engine.js';

/** The part of the compiled module that keeps an exception from damaging it. */
interface Runtime {
  stackSave(): number;
  stackRestore(pointer: number): void;
  getExceptionMessage(exception: unknown): [type: string, message?: string];
  decrementExceptionRefcount(exception: unknown): void;
}

function isCppException(error: unknown): boolean {
  return error instanceof (WebAssembly as unknown as { Exception: new () => object }).Exception;
}

function toError(type: string, message = type): Error {
  // The two are empty when there was no memory even to copy them into.
  if (!type || !message || /bad_alloc|length_error|bad_array_new_length/.test(type)) {
    return new RangeError(
      'Out of memory: the engine could not get as much as this needs. Use fewer rows or factors, or dispose of models that you no longer need. Existing models still work.',
    );
  }
  return type.includes('range_error') ? new RangeError(message) : new Error(message);
}

/** A started module, and how many threads to use on it. Every call into WebAssembly goes through `call`. */
export class Engine {
  readonly #module: MainModule;
  readonly #threads?: number;

  constructor(module: MainModule, threads?: number) {
    this.#module = module;
    this.#threads = threads;
  }

  /** `action` must not run the user's code. A C++ exception becomes a real Error, and the stack that it leaks is taken back. */
  call<Result>(action: (module: MainModule) => Result): Result {
    const runtime = this.#module as unknown as Runtime;
    const stack = runtime.stackSave();
    try {
      if (this.#threads) this.#module.useThreads(this.#threads);
      return action(this.#module);
    } catch (error) {
      runtime.stackRestore(stack);
      if (!isCppException(error)) throw error;
      const [type, message] = runtime.getExceptionMessage(error);
      runtime.decrementExceptionRefcount(error);
      throw toError(type, message);
    }
  }

  /** Steps until `stepper` returns true. */
  *advance(stepper: { step(): boolean }): Work<void> {
    const step = () => stepper.step();
    while (!this.call(step)) yield;
  }
}

/** A module whose one function is `try (drop (i8x16.splat (i32.const 0))) end`. */
const PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x0c\x01\x0a\0\x06\x40\x41\0\xfd\x0f\x1a\x0b\x0b';

/**
 * Rejects where the engine could not be compiled. Emscripten's own failure would also log, and leave a rejection
 * that nobody can handle, which ends a Node process.
 */
export function checkHost(): Promise<unknown> {
  return WebAssembly.compile(Uint8Array.from(PROBE, (byte) => byte.charCodeAt(0)));
}

/** Starts the module on first use. A start that fails is tried again by the next call. */
export function lazily(create: () => Promise<MainModule>): () => Promise<MainModule> {
  let started: Promise<MainModule> | undefined;
  const start = async () => {
    try {
      return await create();
    } catch (cause) {
      throw new Error(
        'latentrec could not start its engine. It needs WebAssembly with SIMD and exception handling: Chrome or Edge 95, Firefox 100, Safari 16.4, Node 20, or later. ' +
          `Under a Content Security Policy, script-src must allow 'wasm-unsafe-eval'. The host said: ${String(cause)}`,
        { cause },
      );
    }
  };
  return () =>
    (started ??= start().catch((error) => {
      started = undefined;
      throw error;
    }));
}
