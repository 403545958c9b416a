import { readRating, readTime, readWeight } from '../data/fields.js';
import { directLimit } from '../data/ids.js';
import type { GivenColumns, IndexedRows } from '../data/interactions.js';
import type { Engine, RowsHandle } from '../engine/engine.js';
import type { Survey } from '../engine/shapes.js';
import { limits } from '../limits.js';
import { inRanges, type Work } from '../work.js';

/** Checked columns that the engine has copied as they were. `rows` has ids in the place of indices. */
export interface CopiedColumns {
  userIds: Int32Array;
  itemIds: Int32Array;
  rows: IndexedRows;
}

const ROWS_PER_COPY = 1 << 16;
const WHOLE = [Int32Array, Uint32Array, Uint16Array];
const ANY = [...WHOLE, Float32Array, Float64Array, Uint8Array];

/** The engine has rounded the values to 32 bits, so those given may lie this much to either side. */
const ROUNDING = [1 - 2 ** -23, 1 + 2 ** -23];

const isOneOf = (types: typeof ANY, column: unknown) => types.some((type) => column instanceof type);

function succeeds(check: () => void): boolean {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

/** Replaces what `copy` holds. It goes in pieces, because writing to fresh memory can hold up a page. */
export function* copyRows(engine: Engine, rows: IndexedRows, copy: RowsHandle): Work<void> {
  const { length } = rows.user;
  const columns = Object.entries(rows) as [string, IndexedRows[keyof IndexedRows]][];
  copy.clear();
  for (let start = 0; start < length; start += ROWS_PER_COPY) {
    const piece = columns.map(([name, column]) => [name, column?.subarray(start, start + ROWS_PER_COPY)]);
    engine.call(() => copy.append(Object.fromEntries(piece), length));
    yield;
  }
}

/**
 * Copies typed columns of small whole ids straight into the engine, which checks and numbers them several times
 * faster than JavaScript can. Undefined for any other columns, and for faulty ones, whose row `readData` will name.
 */
export function* copyColumns(
  engine: Engine,
  columns: GivenColumns,
  copy: RowsHandle,
): Work<CopiedColumns | undefined> {
  const { user, item, rating, weight, time } = columns;
  const isTyped =
    [user, item].every((ids) => isOneOf(WHOLE, ids)) &&
    [rating, weight].every((values) => !values || isOneOf(ANY, values));
  if (!isTyped || user.length > limits.rows) return undefined;
  const times = time && new Float64Array(time.length);
  let isSound = true;
  yield* inRanges(times?.length ?? 0, (start, end) => {
    isSound &&= succeeds(() => {
      for (let row = start; row < end; row++) times![row] = readTime(time![row]);
    });
  });
  if (!isSound) return undefined;
  const rows = { ...columns, time: times } as IndexedRows;
  yield* copyRows(engine, rows, copy);
  const { userIds, itemIds, ratings, weights } = engine.call(
    () => copy.survey(directLimit(user.length)) as Survey,
  );
  isSound = succeeds(() => {
    for (const factor of ROUNDING) {
      for (const value of ratings) readRating(factor * value);
      for (const value of weights) readWeight(factor * value);
    }
  });
  return isSound && userIds.length > 0 && itemIds.length > 0 ? { userIds, itemIds, rows } : undefined;
}
