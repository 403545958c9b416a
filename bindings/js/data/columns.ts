// Reads data that is given as columns, one column at a time.

import { invalid, located, show } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';
import { RATINGS, readRating, readTime, readWeight, WEIGHTS } from './fields.js';
import { IdTable } from './ids.js';
import { Interactions, rowName } from './interactions.js';

type Column = ArrayLike<unknown>;
type Floats = Float32Array | Float64Array;

const FIELDS = ['user', 'item', 'rating', 'weight', 'time'];

export function isColumn(value: unknown): value is Column {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** Calls `read` on each row that `skip` does not pass over, and names the row in any error. */
function eachRow(
  length: number,
  read: (row: number) => void,
  skip: (row: number, end: number) => number = (row) => row,
): Work<void> {
  return inRanges(length, (row, end) => {
    try {
      for (; (row = skip(row, end)) < end; row++) read(row);
    } catch (error) {
      throw located(rowName(row), error);
    }
  });
}

/** Marks the ids from `row` on, and returns the first row whose id is not an index of `marks`. */
function mark(ids: Int32Array, marks: Uint8Array, row: number, end: number): number {
  const size = marks.length;
  // Four at a time takes half as long.
  for (; row + 4 <= end; row += 4) {
    const a = ids[row];
    const b = ids[row + 1];
    const c = ids[row + 2];
    const d = ids[row + 3];
    if ((a | b | c | d) >>> 0 >= size) break;
    marks[a] = marks[b] = marks[c] = marks[d] = 1;
  }
  for (; row < end && ids[row] >>> 0 < size; row++) marks[ids[row]] = 1;
  return row;
}

/** For small whole ids, a list with each id at its own position and '' for the unused ones. */
function* listByValue(ids: Int32Array): Work<Id[] | undefined> {
  const marks = new Uint8Array((ids.length >> 1) + 1024);
  let areSmall = true;
  yield* inRanges(ids.length, (start, end) => (areSmall &&= mark(ids, marks, start, end) === end));
  if (!areSmall) return undefined;
  const list: Id[] = [];
  yield* inRanges(marks.lastIndexOf(1) + 1, (start, end) => {
    for (let id = start; id < end; id++) list.push(marks[id] ? id : '');
  });
  return list;
}

/** The distinct ids, and each row's position among them. */
function* readIds(
  field: 'user' | 'item',
  column: Column,
  length: number,
  mayBorrow: boolean,
): Work<[Id[], Int32Array]> {
  if (
    mayBorrow &&
    column.length === length &&
    (column instanceof Int32Array || column instanceof Uint32Array)
  ) {
    const codes = new Int32Array(column.buffer, column.byteOffset, length);
    const ids = yield* listByValue(codes);
    if (ids) return [ids, codes];
  }
  const table = new IdTable(field, length);
  const codes = new Int32Array(length);
  yield* eachRow(
    length,
    (row) => (codes[row] = table.add(column[row])),
    (row, end) => table.findSmall(column, codes, row, end),
  );
  return [table.ids, codes];
}

function firstOutside(values: Floats, least: number, most: number, row: number, end: number): number {
  while (row < end && values[row] >= least && values[row] <= most) row++;
  return row;
}

/** `read` accepts every number in `range` as it is. */
function* readNumbers(
  column: Column,
  length: number,
  read: (value: unknown) => number,
  [least, most]: readonly number[],
  mayBorrow: boolean,
): Work<Floats> {
  if (column instanceof Float32Array || column instanceof Float64Array) {
    const values = mayBorrow ? column : column.slice();
    yield* eachRow(
      length,
      (row) => read(values[row]),
      (row, end) => firstOutside(values, least, most, row, end),
    );
    return values;
  }
  const values = new Float64Array(length);
  yield* eachRow(length, (row) => (values[row] = read(column[row])));
  return values;
}

function* readTimes(column: Column, length: number): Work<Float64Array> {
  const times = new Float64Array(length);
  yield* eachRow(length, (row) => (times[row] = readTime(column[row])));
  return times;
}

/** The columns in the order of FIELDS, once their names and lengths are checked. */
function checkedColumns(columns: Record<string, unknown>): (Column | undefined)[] {
  for (const [name, column] of Object.entries(columns)) {
    if (column !== undefined && !FIELDS.includes(name))
      throw new TypeError(`There is no column ${show(name)}. The columns are: ${FIELDS.join(', ')}.`);
  }
  return FIELDS.map((name, position) => {
    const column = columns[name];
    if (position >= 2 && (column === undefined || column === null)) return undefined;
    if (!isColumn(column)) throw invalid(`The ${name} column`, column, 'an array or a typed array');
    const { length } = columns.user as Column;
    if (column.length === length) return column;
    throw new RangeError(
      `The ${name} column has ${column.length} values, but the user column has ${length}.`,
    );
  });
}

/** `mayBorrow` is as in `readData`. */
export function* readColumns(columns: Record<string, unknown>, mayBorrow: boolean): Work<Interactions> {
  const [users, items, ratings, weights, times] = checkedColumns(columns);
  const { length } = users!;
  checkLimit('rows', length, 'rows');
  const [userIds, user] = yield* readIds('user', users!, length, mayBorrow);
  const [itemIds, item] = yield* readIds('item', items!, length, mayBorrow);
  return new Interactions(userIds, itemIds, {
    user,
    item,
    rating: ratings && (yield* readNumbers(ratings, length, readRating, RATINGS, mayBorrow)),
    weight: weights && (yield* readNumbers(weights, length, readWeight, WEIGHTS, mayBorrow)),
    time: times && (yield* readTimes(times, length)),
  });
}
