import { isNumber } from '../cells/numbers.js';
import { isTime } from '../cells/times.js';
import { Refusal } from '../refusal.js';
import { showCells, type Expectation, type Row, type Sheet } from '../sheet/sheet.js';
import type { ReadItemsOptions, ReadOptions } from '../types.js';
import { meaningsOf, positionsLike, positionsOf, VISIT } from './names.js';
import { Region } from './region.js';

export const isValue = (cell?: string) => isNumber(cell) || isTime(cell);

const chosenNames = ({ columns = {} }: ReadOptions | ReadItemsOptions) =>
  Object.values(columns)
    .flat()
    .filter((choice) => typeof choice === 'string');

/** Looks for the row that has every name in the caller's `columns`, or without such names uses `usual`. */
export function headerFinder(
  options: ReadOptions | ReadItemsOptions,
  usual: Expectation['headerIn'],
): Expectation['headerIn'] {
  const names = chosenNames(options);
  if (options.header === false) return () => undefined;
  if (names.length === 0) return usual;
  return (sample) => sample.find(({ cells }) => names.every((name) => positionsOf(name, cells).length > 0));
}

/** Whether a row is a data frame's header for columns that have no names: 0, 1, 2. */
export const isNumbered = (cells: string[]) => cells.every((cell, position) => cell === String(position));

/** Whether the first row of a table is made of names, though perhaps not ones that we know. */
function startsWithNames(region: Region): boolean {
  const { cells } = region.top;
  const meanings = meaningsOf(cells);
  if (meanings.some((_, position) => isValue(cells[position]))) return false;
  const isWordAbove = (position: number, fewest: number, test: (cell: string) => boolean) =>
    Boolean(cells[position]) &&
    !test(cells[position]) &&
    region.valuesAt(position).length >= fewest &&
    region.holdsOnly(position, test);
  const hasDigit = (cell: string) => /\d/.test(cell);
  return (
    meanings.some((meaning) => meaning && meaning.field !== 'event') ||
    positionsLike(VISIT, cells.slice(0, 2)).length > 0 ||
    // An index column has no name.
    (cells[0] === '' && region.isDistinct(0) && region.holdsOnly(0, isNumber)) ||
    // Among ids, one word above one or two numbers shows nothing.
    meanings.some((_, position) => isWordAbove(position, position < 2 ? 3 : 1, isValue)) ||
    [0, 1].every((position) => isWordAbove(position, 2, hasDigit))
  );
}

/** Whether the first row is 0, 1, 2, perhaps after the blank above an index. A user 0 with further rows is a user. */
function startsWithNumbers(region: Region): boolean {
  const { cells } = region.top;
  if (region.rows.length === 0) return false;
  if (cells[0] === '') return isNumbered(cells.slice(1)) && region.isDistinct(0);
  return isNumbered(cells) && !region.cellsAt(0).includes('0');
}

/** Above nothing but whole numbers, 0, 1, 2 could as well be data. */
export function refuseDoubtfulHeader(region: Region): void {
  const { header, rows } = region;
  if (!header || !isNumbered(header.cells) || rows.some(({ cells }) => /\D/.test(cells.join('')))) return;
  throw new Refusal(header.line, `${showCells(header)} could be a header or a row of data.`, [
    { options: { header: true }, purpose: 'if it numbers the columns' },
    { options: { header: false }, purpose: 'if it is data' },
  ]);
}

/** The rows from the first that has several cells. A row of one cell above a table is a title. */
export function belowTitles(sample: Row[]): Row[] {
  const start = sample.findIndex(({ cells }) => cells.length > 1);
  return sample.slice(Math.max(start, 0));
}

/** Finds where the table starts, and whether with a header. */
export function findRegion(
  sheet: Sheet,
  options: ReadOptions | ReadItemsOptions,
  expected: Expectation,
): Region {
  const rows = belowTitles(sheet.sample);
  const known = sheet.keys ?? expected.headerIn(rows);
  if (known) return Region.under(known, sheet.keys ? sheet.sample : rows);
  const headed = Region.under(rows[0], rows);
  const hasHeader =
    options.header ??
    (chosenNames(options).length > 0 || startsWithNames(headed) || startsWithNumbers(headed));
  return hasHeader ? headed : new Region(rows);
}
