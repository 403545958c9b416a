import type { IdTable } from '../data/ids.js';
import type { Interactions } from '../data/interactions.js';
import { checkScale, gathered } from '../data/select.js';
import type { Engine, JobHandle, ModelHandle, Module } from '../engine/engine.js';
import type { Batch, Description } from '../engine/shapes.js';
import { show } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { ModelOptions } from '../train/option-types.js';
import type { Id } from '../types.js';
import { finish, inRanges, type Work } from '../work.js';

/** What the wrapper knows about a model, and the engine does not. */
export interface Labels {
  users: IdTable;
  items: IdTable;
  /** The names of the users' attributes. */
  attributes: IdTable;
  options: ModelOptions;
  /** False for a model that was saved without its users. */
  hasUsers: boolean;
}

function* indicesOf(ids: readonly Id[], find: (id: Id) => number): Work<Int32Array> {
  const indices = new Int32Array(ids.length);
  yield* inRanges(ids.length, (start, end) => {
    for (let at = start; at < end; at++) indices[at] = find(ids[at]);
  });
  return indices;
}

/** Replaces each -1 in `indices` by the next index from `count` up, and returns the ids that those stand for. */
function numberUnknown(indices: Int32Array, ids: readonly Id[], count: number): Id[] {
  const unknown: Id[] = [];
  for (let at = 0; at < indices.length; at++)
    if (indices[at] < 0) indices[at] = count + unknown.push(ids[at]) - 1;
  return unknown;
}

/** A model in the engine, with its ids: the lifetime of the one, and the translation of the other. */
export class Served {
  readonly description: Description;
  /** Counts the changes to the ids, so that work which pauses can tell when its indices are out of date. */
  revision = 0;
  #handle?: ModelHandle;
  readonly #jobs = new Set<JobHandle>();

  constructor(
    readonly engine: Engine,
    handle: ModelHandle,
    readonly labels: Labels,
  ) {
    this.#handle = handle;
    this.description = handle.describe() as Description;
  }

  get predicts(): boolean {
    return this.description.predicts;
  }

  get handle(): ModelHandle {
    if (this.#handle) return this.#handle;
    throw new Error('This model has been disposed. Train or load it again to use it.');
  }

  dispose(): void {
    this.#handle?.delete();
    this.#handle = undefined;
  }

  call<Result>(action: (handle: ModelHandle) => unknown): Result {
    const { handle } = this;
    return this.engine.call(() => action(handle) as Result);
  }

  /** Runs a job on the model as it is now, whatever happens to the model in the pauses. */
  *run<Result>(start: (module: Module) => JobHandle | null, read: (job: JobHandle) => unknown): Work<Result> {
    const job = this.engine.call(start)!;
    try {
      this.#jobs.add(job);
      yield* this.engine.advance(job);
      return this.engine.call(() => read(job) as Result);
    } finally {
      this.#jobs.delete(job);
      job.delete();
    }
  }

  /** Changes the model, once no job is left that reads it. */
  #change(action: (handle: ModelHandle) => void): void {
    for (const job of this.#jobs) {
      try {
        finish(this.engine.advance(job));
      } catch {
        // A job that has failed throws again for its owner.
      }
    }
    this.call(action);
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

  /**
   * `table` in the indices that the model has when this returns. Unknown users are -1, and unknown items are
   * numbered after the model's own, up to `items`.
   */
  *translate(table: Interactions, findUser = (id: Id) => this.userIndex(id)) {
    const {
      revision,
      labels: { items },
    } = this;
    function* lookUp(): Work<[Int32Array, Int32Array]> {
      return [
        yield* indicesOf(table.userIds, findUser),
        yield* indicesOf(table.itemIds, (id) => items.find(id)),
      ];
    }
    const found = yield* lookUp();
    // The second try has no pauses, so that frequent updates cannot starve it.
    const [users, itemIndices] = revision === this.revision ? found : finish(lookUp());
    const newItems = numberUnknown(itemIndices, table.itemIds, items.ids.length);
    const batch = {
      users,
      rows: { ...table.rows, item: finish(gathered(itemIndices, table.rows.item)) },
    } satisfies Batch;
    return { batch, newItems, items: items.ids.length + newItems.length };
  }

  update(table: Interactions): void {
    const { users, items, options } = this.labels;
    checkScale(table, options.scale);
    const { batch, newItems, items: itemCount } = finish(this.translate(table, (id) => users.find(id)));
    const newUsers = numberUnknown(batch.users, table.userIds, users.ids.length);
    const userCount = users.ids.length + newUsers.length;
    checkLimit('users', userCount, 'distinct users');
    checkLimit('items', itemCount, 'distinct items');
    this.#change((handle) => handle.update(batch, userCount, itemCount));
    for (const id of newUsers) users.add(id);
    for (const id of newItems) items.add(id);
  }

  forget(id: unknown): boolean {
    const index = this.labels.users.find(id);
    if (index < 0) return false;
    this.#change((handle) => handle.forget(index));
    this.labels.users.remove(index);
    return true;
  }
}
