import { update } from '../change/update.js';
import type { IndexedRows, Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { groupedByUser, hasRatings, positionsWhere, rowsAt, subset } from '../data/select.js';
import { located } from '../errors.js';
import { measure } from '../eval/measure.js';
import { holdOut } from '../eval/split.js';
import type { EngineModel } from '../model/engine-model.js';
import type { Work } from '../work.js';
import type { Plan } from './options.js';

/**
 * Training stops when the validation loss has not improved for five epochs and a quarter of the run, or for 30
 * epochs. Some algorithms rest on a plateau for that long before they find their factors.
 */
const PATIENCE = { fewest: 5, share: 0.25, most: 30 };

/** Rows per update when held-out rows go back into the model. Each makes its user be solved again. */
const ROWS_PER_UPDATE = 512;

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

/** Folds held-out rows into the model, so that it knows them and never recommends them back. */
export function* restore(model: EngineModel, held: Interactions): Work<void> {
  const { grouped } = yield* groupedByUser(held, yield* positionsWhere(held.length, () => true));
  for (let start = 0; start < held.length; start += ROWS_PER_UPDATE) {
    update(model, yield* subset(held, Int32Array.from(grouped.subarray(start, start + ROWS_PER_UPDATE))));
    yield;
  }
}

/** Keeps the best of the models that it is shown, and frees the others. */
export class EarlyStopping {
  best?: EngineModel;
  #bestLoss = Infinity;
  #bestFraction = 0;
  #stale = 0;
  readonly #hasRatings: boolean;

  constructor(readonly held: Interactions) {
    if (held.length === 0) throw new RangeError('validation has no rows.');
    this.#hasRatings = hasRatings(held);
  }

  stopsAt(fraction: number): boolean {
    return this.#stale >= (fraction - this.#bestFraction >= PATIENCE.share ? PATIENCE.fewest : PATIENCE.most);
  }

  /** Takes over `model`, and returns its loss. */
  *judge(model: EngineModel, fraction: number): Work<number> {
    let loser: EngineModel | undefined = model;
    try {
      const metrics = yield* measure(
        model,
        this.held,
        model.predictsRatings && this.#hasRatings ? 0 : 10,
        NaN,
      );
      const loss = metrics.rmse ?? 1 - metrics.ndcg;
      // A tie goes to the later epoch: a validation set that cannot tell them apart must not stop training.
      this.#stale = loss <= this.#bestLoss ? 0 : this.#stale + 1;
      if (this.#stale === 0)
        [loser, this.best, this.#bestLoss, this.#bestFraction] = [this.best, model, loss, fraction];
      return loss;
    } finally {
      loser?.dispose();
    }
  }
}
