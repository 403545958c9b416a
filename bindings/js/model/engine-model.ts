import type { IdTable } from '../data/ids.js';
import type { Engine, Module, ServingModule } from '../engine/engine.js';
import type { Job, ModelHandle } from '../engine/types.js';
import { show } from '../errors.js';
import { finish, type Work } from '../work.js';

/** What the wrapper knows about a model, and the engine does not. */
export interface Labels {
  users: IdTable;
  items: IdTable;
  /** The names of the users' attributes. */
  attributes: IdTable;
  /** Those that it was trained with, of which only training knows the rest. */
  options: { readonly algorithm?: string; readonly scale?: readonly [min: number, max: number] };
  /** Those before the data filled any in, for `retrain`. */
  givenOptions?: object;
  /** False for a model that was saved without its users. */
  hasUsers: boolean;
}

/** A model in the engine, with its ids. It owns the model's lifetime, and keeps changes apart from running jobs. */
export class EngineModel<Bound extends ServingModule = Module> {
  readonly predictsRatings: boolean;
  /** Whether it was trained with neither ratings nor a scale, and so can place only a thumbs-up or down. */
  readonly hasOnlyThumbs: boolean;
  /** Counts the changes to the model, so that work which pauses can tell when its indices are out of date. */
  revision = 0;
  /** Takes in rows that `update` has left waiting. It runs before any other call. */
  settle?: () => void;
  #handle?: ModelHandle;
  readonly #jobs = new Set<Job>();

  constructor(
    readonly engine: Engine<Bound>,
    create: (module: Bound) => ModelHandle,
    readonly labels: Labels,
  ) {
    this.#handle = engine.call(create);
    this.predictsRatings = this.call((module, handle) => module.hasRater(handle));
    this.hasOnlyThumbs = this.call((module, handle) => module.hasOnlyThumbs(handle));
  }

  /** Throws once the model is disposed. */
  get handle(): ModelHandle {
    if (this.#handle) return this.#handle;
    throw new Error('This model has been disposed. Train or load it again to use it.');
  }

  dispose(): void {
    this.#handle?.delete();
    this.#handle = undefined;
  }

  call<Result>(action: (module: Bound, handle: ModelHandle) => Result, settles = true): Result {
    const { handle, settle } = this;
    if (settle && settles) {
      settle();
      this.settle = undefined;
    }
    return this.engine.call((module) => action(module, handle));
  }

  /** Runs a job on the model as it is now, whatever happens to the model in the pauses. */
  *run<Result>(
    start: (module: Bound, handle: ModelHandle) => Job,
    read: (module: Bound, job: Job) => Result,
  ): Work<Result> {
    const job = this.call(start);
    try {
      this.#jobs.add(job);
      yield* this.engine.advance(job);
      return this.engine.call((module) => read(module, job));
    } finally {
      this.#jobs.delete(job);
      job.delete();
    }
  }

  /** Changes the model, once no job is left that reads it. */
  change<Result>(action: (module: Bound, handle: ModelHandle) => Result, settles = true): Result {
    for (const job of this.#jobs) {
      try {
        finish(this.engine.advance(job));
      } catch {
        // A job that has failed throws again for its owner.
      }
    }
    const result = this.call(action, settles);
    this.revision++;
    return result;
  }

  /** Becomes `other`, which must not be used again. */
  adopt(other: EngineModel<Bound>): void {
    this.dispose();
    this.#handle = other.handle;
    Object.assign(this.labels, other.labels);
    this.revision++;
  }

  /** -1 for an unknown user, who counts as an empty history. */
  userIndex(id: unknown): number {
    const index = this.labels.users.find(id);
    if (index >= 0 || this.labels.hasUsers) return index;
    throw new RangeError(
      `This model was saved without its users, so it does not know ${show(id)}. Pass their history instead: [{ item, rating }].`,
    );
  }

  knownItem(id: unknown): number {
    const index = this.labels.items.find(id);
    if (index >= 0) return index;
    throw new RangeError(
      `The model does not know the item ${show(id)}. Check with hasItem, or add it with update.`,
    );
  }

  requireRatings(): void {
    if (this.predictsRatings) return;
    throw new TypeError(
      `This "${this.labels.options.algorithm}" model only ranks: it cannot predict ratings. Use recommend, or train "auto" on rows that have a rating.`,
    );
  }
}

/** A model in any engine, of which only serving may be asked. */
export type ServedModel = EngineModel<ServingModule>;
