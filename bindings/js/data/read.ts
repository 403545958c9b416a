import { invalid, isIterable, isRecord, located, show } from '../errors.js';
import { inRanges, ROWS_PER_PAUSE, type Work } from '../work.js';
import { readTime } from './fields.js';
import { Interactions, InteractionsBuilder, type GivenColumns } from './interactions.js';

const FIELDS = ['user', 'item', 'rating', 'weight', 'time'];
const FORMS =
  'rows such as [{ user, item, rating }], columns such as { user: [...], item: [...] }, ' +
  'or a nested object such as { ann: { Alien: 5 } }';

export const rowName = (index: number) => `Row ${index} (counting from 0)`;

function isColumn(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function addRow(builder: InteractionsBuilder, row: unknown): void {
  try {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) {
      throw invalid('the row', row, 'an object such as { user, item, rating }');
    }
    const { user, item, rating, weight, time } = row as Record<string, unknown>;
    builder.add(user, item, rating, weight, readTime(time));
  } catch (error) {
    throw located(rowName(builder.length), error);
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

/** The columns of `data`, with their names and lengths checked, if it is in that form. */
export function columnsOf(columns: unknown): GivenColumns | undefined {
  if (isIterable(columns) || !isRecord(columns) || !(isColumn(columns.user) || isColumn(columns.item)))
    return undefined;
  for (const [name, column] of Object.entries(columns)) {
    if (column !== undefined && !FIELDS.includes(name)) {
      throw new TypeError(`There is no column ${show(name)}. The columns are: ${FIELDS.join(', ')}.`);
    }
  }
  const [user, item, rating, weight, time] = FIELDS.map((name, position) => {
    const column = columns[name];
    if (position >= 2 && (column === undefined || column === null)) return undefined;
    if (!isColumn(column)) throw invalid(`The ${name} column`, column, 'an array or a typed array');
    const { length } = columns.user as ArrayLike<unknown>;
    if (column.length === length) return column;
    throw new RangeError(
      `The ${name} column has ${column.length} values, but the user column has ${length}.`,
    );
  });
  return { user: user!, item: item!, rating, weight, time };
}

function* readColumns(given: GivenColumns): Work<Interactions> {
  const { user, item, rating, weight, time } = given;
  const builder = new InteractionsBuilder(user.length);
  yield* inRanges(user.length, (start, end) => {
    try {
      builder.addColumns(given, end);
    } catch (error) {
      // Row by row, to find the one at fault.
      for (let row = start; row < end; row++) {
        addRow(builder, {
          user: user[row],
          item: item[row],
          rating: rating?.[row],
          weight: weight?.[row],
          time: time?.[row],
        });
      }
      throw error;
    }
  });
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

/** Checks and copies data in any of the accepted forms. */
export function* readData(data: unknown): Work<Interactions> {
  if (data instanceof Interactions) return data as Interactions;
  if (isIterable(data)) return yield* readRows(data);
  if (!isRecord(data)) throw invalid('The data', data, FORMS);
  const columns = columnsOf(data);
  return yield* columns ? readColumns(columns) : readNested(data);
}
