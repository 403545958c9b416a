import { invalid, located } from '../errors.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';
import { requireThumb } from './fields.js';
import { Interactions, rowName, type IndexedRows } from './interactions.js';

type Column = Int32Array | Float32Array | Float64Array;

// In a closure, this loop would look its arrays up again for each row.
function gather(table: Column, indices: Int32Array, result: Column, start: number, end: number): void {
  for (let at = start; at < end; at++) result[at] = table[indices[at]];
}

/** `table[index]` for each of `indices`. */
export function* gathered<Values extends Column>(table: Values, indices: Int32Array): Work<Values> {
  const result = new (table.constructor as new (length: number) => Values)(indices.length);
  yield* inRanges(indices.length, (start, end) => gather(table, indices, result, start, end));
  return result;
}

/** The positions below `length` that `keeps` accepts. */
export function* positionsWhere(length: number, keeps: (position: number) => boolean): Work<Int32Array> {
  const positions = new Int32Array(length);
  let count = 0;
  yield* inRanges(length, (start, end) => {
    for (let position = start; position < end; position++) if (keeps(position)) positions[count++] = position;
  });
  return positions.subarray(0, count);
}

export function* rowsAt(
  { user, item, rating, weight, time }: IndexedRows,
  positions: Int32Array,
): Work<IndexedRows> {
  return {
    user: yield* gathered(user, positions),
    item: yield* gathered(item, positions),
    rating: rating && (yield* gathered(rating, positions)),
    weight: weight && (yield* gathered(weight, positions)),
    time: time && (yield* gathered(time, positions)),
  };
}

/** Renumbers `indices` in place, in order of first use, and returns the ids that are used. */
function* compact<Key>(ids: readonly Key[], indices: Int32Array): Work<Key[]> {
  const used: Key[] = [];
  const numbers = new Int32Array(ids.length);
  yield* inRanges(indices.length, (start, end) => {
    for (let at = start; at < end; at++)
      indices[at] = (numbers[indices[at]] ||= used.push(ids[indices[at]])) - 1;
  });
  return used;
}

/** The rows at `positions`, as a table that knows nothing of the others. */
export function* subset<User extends Id, Item extends Id>(
  table: Interactions<User, Item>,
  positions: Int32Array,
): Work<Interactions<User, Item>> {
  const rows = yield* rowsAt(table.rows, positions);
  return new Interactions(
    yield* compact(table.userIds, rows.user),
    yield* compact(table.itemIds, rows.item),
    rows,
  );
}

/** One of `values` for each row, each user's together and otherwise in order, and where each user's start. */
export function* groupedByUser(
  { userIds, rows: { user } }: Interactions,
  values: ArrayLike<number>,
): Work<{ grouped: Uint32Array; starts: Int32Array }> {
  const starts = new Int32Array(userIds.length + 1);
  for (let row = 0; row < user.length; row++) starts[user[row] + 1]++;
  for (let index = 1; index < starts.length; index++) starts[index] += starts[index - 1];
  const next = starts.slice();
  const grouped = new Uint32Array(user.length);
  yield* inRanges(user.length, (start, end) => {
    for (let row = start; row < end; row++) grouped[next[user[row]]++] = values[row];
  });
  return { grouped, starts };
}

export function hasRatings({ rows }: { rows: IndexedRows }): boolean {
  return rows.rating?.some((rating) => !Number.isNaN(rating)) ?? false;
}

export function checkThumbs({ rows: { rating = [] } }: { rows: { rating?: ArrayLike<number> } }): void {
  for (let row = 0; row < rating.length; row++) {
    try {
      requireThumb(rating[row]);
    } catch (error) {
      throw located(rowName(row), error);
    }
  }
}

export function checkScale(
  { rows: { rating } }: { rows: IndexedRows },
  scale: readonly number[] | undefined,
): void {
  if (!scale || !rating) return;
  // The engine holds ratings in 32 bits, and so may the caller.
  const [min, max] = scale.map(Math.fround);
  for (let row = 0; row < rating.length; row++) {
    const value = Math.fround(rating[row]);
    if (value < min || value > max)
      throw located(
        rowName(row),
        invalid('rating', rating[row], `within the scale, ${scale[0]} to ${scale[1]}`),
      );
  }
}
