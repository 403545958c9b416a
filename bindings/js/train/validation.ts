import { Interactions, type IndexedRows } from '../data/interactions.js';
import { hash } from '../data/random.js';
import { gathered, groupedByUser, hasRatings, positionsWhere, rowsAt, subset } from '../data/select.js';
import { measure } from '../measure/evaluate.js';
import type { Served } from '../model/served.js';
import { inRanges, type Work } from '../work.js';
import type { PreparedSide } from './prepare.js';

/**
 * Training stops when the validation loss has not improved for five epochs and a quarter of the run, or for 30
 * epochs. Some algorithms rest on a plateau for that long before they find their factors.
 */
const PATIENCE = { fewest: 5, share: 0.25, most: 30 };

/** Rows per update when held-out rows go back into the model. Each makes its user be solved again. */
const ROWS_PER_UPDATE = 512;

/** Holds out about `share` of the pairs, and at least one. The repeats of a pair stay together. */
export function* holdOut(
  rows: IndexedRows,
  users: PreparedSide,
  items: PreparedSide,
  share: number,
  seed: number,
): Work<[IndexedRows, Interactions]> {
  const [user, item] = [yield* gathered(users.numbers, rows.user), yield* gathered(items.numbers, rows.item)];
  const table = new Interactions(users.ids.ids, items.ids.ids, { ...rows, user, item });
  const key = (row: number) => hash(hash(hash(seed, 1), user[row]), item[row]);
  let [lowest, highest] = [Infinity, 0];
  yield* inRanges(table.length, (start, end) => {
    for (let row = start; row < end; row++) {
      lowest = Math.min(lowest, key(row));
      highest = Math.max(highest, key(row));
    }
  });
  if (lowest === highest)
    throw new RangeError('validation needs at least two rows, one to hold out and one to train on.');
  const threshold = Math.min(Math.max(share * 2 ** 32, lowest + 1), highest);
  const kept = yield* positionsWhere(table.length, (row) => key(row) >= threshold);
  const held = yield* positionsWhere(table.length, (row) => key(row) < threshold);
  return [yield* rowsAt(rows, kept), yield* subset(table, yield* groupedByUser(table, held))];
}

/** Folds held-out rows into the model, so that it knows them and never recommends them back. */
export function* restore(model: Served, held: Interactions): Work<void> {
  for (let start = 0; start < held.length; start += ROWS_PER_UPDATE) {
    const positions = Int32Array.from(
      { length: Math.min(ROWS_PER_UPDATE, held.length - start) },
      (_, at) => start + at,
    );
    model.update(yield* subset(held, positions));
    yield;
  }
}

/** Keeps the best of the models that it is shown, and frees the others. */
export class EarlyStopping {
  best?: Served;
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
  *judge(model: Served, fraction: number): Work<number> {
    let loser: Served | undefined = model;
    try {
      const metrics = yield* measure(model, this.held, model.predicts && this.#hasRatings ? 0 : 10, NaN);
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
