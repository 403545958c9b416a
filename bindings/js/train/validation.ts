import type { IndexedRows, Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { hasRatings, positionsWhere, rowsAt, subset } from '../data/select.js';
import { located } from '../errors.js';
import { measure, readEvaluating } from '../eval/measure.js';
import { holdOut } from '../eval/split.js';
import type { EngineModel } from '../model/engine-model.js';
import type { Work } from '../work.js';
import type { Plan } from './options.js';

/**
 * Training stops when the validation loss has not improved for five epochs and a quarter of the run, or for 30
 * epochs. Some algorithms rest on a plateau for that long before they find their factors.
 */
const PATIENCE = { fewest: 5, share: 0.25, most: 30 };

/** The rows to train on, and those to judge each epoch by if the plan has `validation`. */
export function* withValidation(
  table: Interactions,
  { validation, seed }: Plan,
): Work<{ rows: IndexedRows; held?: Interactions }> {
  if (validation === undefined) return { rows: table.rows };
  try {
    if (typeof validation !== 'number') return { rows: table.rows, held: yield* readData(validation) };
    const isHeld = yield* holdOut(table, 'random', validation, seed);
    return {
      rows: yield* rowsAt(table.rows, yield* positionsWhere(table.length, (row) => !isHeld(row))),
      held: yield* subset(table, yield* positionsWhere(table.length, isHeld)),
    };
  } catch (error) {
    throw located('validation', error);
  }
}

/** Keeps the best of the models that it is shown, and frees the others. */
export class EarlyStopping {
  best?: EngineModel;
  #bestLoss = Infinity;
  /** How far through the run the best was. */
  bestFraction = 0;
  #stale = 0;
  readonly #hasRatings: boolean;
  #task?: 'rest' | 'next';

  constructor(readonly held: Interactions) {
    if (held.length === 0) throw new RangeError('validation has no rows.');
    this.#hasRatings = hasRatings(held);
  }

  takeBest(): EngineModel {
    const best = this.best!;
    this.best = undefined;
    return best;
  }

  stopsAt(fraction: number): boolean {
    return this.#stale >= (fraction - this.bestFraction >= PATIENCE.share ? PATIENCE.fewest : PATIENCE.most);
  }

  /** Takes over `model`, and returns its loss. */
  *judge(model: EngineModel, fraction: number): Work<number> {
    let loser: EngineModel | undefined = model;
    try {
      // Held-out sessions are all new users, who can be judged only as visitors.
      this.#task ??= this.held.userIds.some((id) => model.labels.users.find(id) >= 0) ? 'rest' : 'next';
      const byRatings = model.predictsRatings && this.#hasRatings;
      const { rmse, ndcg, lists } = yield* measure(
        model,
        this.held,
        readEvaluating({ task: this.#task }),
        !byRatings,
      );
      const loss = rmse ?? (lists > 0 ? 1 - ndcg : 1);
      // A tie goes to the later epoch: a validation set that cannot tell them apart must not stop training.
      this.#stale = loss <= this.#bestLoss ? 0 : this.#stale + 1;
      if (this.#stale === 0)
        [loser, this.best, this.#bestLoss, this.bestFraction] = [this.best, model, loss, fraction];
      return loss;
    } finally {
      loser?.dispose();
    }
  }
}
