import { invalid, isIterable, isRecord, located, show } from '../errors.js';
import { ROWS_PER_PAUSE, type Work } from '../work.js';
import { isColumn, readColumns } from './columns.js';
import { readTime, requireNamedRating } from './fields.js';
import { Interactions, InteractionsBuilder, rowName } from './interactions.js';

const FORMS =
  'rows such as [{ user, item, rating }], columns such as { user: [...], item: [...] }, ' +
  'or a nested object such as { ann: { Alien: 5 } }';

/** How many rows are searched for a rating under another name. */
const ROWS_SEARCHED = 100;

function addRow(builder: InteractionsBuilder, row: unknown): void {
  const { length } = builder;
  try {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) {
      throw invalid('the row', row, 'an object such as { user, item, rating }');
    }
    const { user, item, rating, weight, time } = row as Record<string, unknown>;
    builder.add(user, item, rating, weight, readTime(time));
    if (rating === undefined && length < ROWS_SEARCHED) requireNamedRating(row);
  } catch (error) {
    throw located(rowName(length), error);
  }
}

function* readRows(rows: Iterable<unknown>): Work<Interactions> {
  const builder = new InteractionsBuilder(Array.isArray(rows) ? rows.length : 0);
  for (const row of rows) {
    addRow(builder, row);
    if (builder.length % ROWS_PER_PAUSE === 0) yield;
  }
  return builder.build();
}

function* readNested(byUser: Record<string, unknown>): Work<Interactions> {
  const builder = new InteractionsBuilder();
  for (const user of Object.keys(byUser)) {
    const ratings = byUser[user];
    if (!isRecord(ratings))
      throw new TypeError(`The data has ${show(ratings)} under ${show(user)}. Data must be ${FORMS}.`);
    for (const item of Object.keys(ratings)) {
      try {
        builder.add(user, item, ratings[item], undefined, NaN);
      } catch (error) {
        throw located(`The row for user ${show(user)} and item ${show(item)}`, error);
      }
      if (builder.length % ROWS_PER_PAUSE === 0) yield;
    }
  }
  return builder.build();
}

/**
 * Checks and copies data in any of the accepted forms. With `mayBorrow`, the table may hold the caller's own typed
 * arrays, and its lists of ids may have gaps, which are empty strings.
 */
export function* readData(data: unknown, mayBorrow = false): Work<Interactions> {
  if (data instanceof Interactions) return data as Interactions;
  if (isIterable(data)) return yield* readRows(data);
  if (!isRecord(data)) throw invalid('The data', data, FORMS);
  return yield* isColumn(data.user) || isColumn(data.item) ? readColumns(data, mayBorrow) : readNested(data);
}
