import type { MainModule as Module } from '../../engine/engine.js';
import type { MainModule as ServingModule } from '../../engine/serve.js';
import type { Work } from '../work.js';

/** The engine of latentrec/serve has a part of what the others have. */
export type { Module, ServingModule };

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

/** A started module. Every call into WebAssembly goes through `call`, which runs `prepare` first. */
export class Engine<Bound extends ServingModule = Module> {
  readonly #module: Bound;
  readonly #prepare?: () => void;

  constructor(module: Bound, prepare?: () => void) {
    this.#module = module;
    this.#prepare = prepare;
  }

  /** `action` must not run the user's code. A C++ exception becomes a real Error, and the stack that it leaks is taken back. */
  call<Result>(action: (module: Bound) => Result): Result {
    const runtime = this.#module as unknown as Runtime;
    const stack = runtime.stackSave();
    try {
      this.#prepare?.();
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
