import { show } from '../errors.js';
import { meaningsOf, positionsOf } from './names.js';
import { isAbsent, isNumber } from './numbers.js';
import { lineError, type Row } from './rows.js';
import { isTime } from './times.js';
import type { ColumnChoices } from './types.js';

const isValue = (cell?: string) => isNumber(cell) || isTime(cell);

/** Whether a row could be user, item, rating. */
export const isRated = ({ cells }: Row) => cells[0] !== '' && cells[1] !== '' && isNumber(cells[2]);

/** The first cells of a row, for an error message. */
export function showCells({ cells }: Row): string {
  return cells.slice(0, 12).map(show).join(', ') + (cells.length > 12 ? ', …' : '');
}

const chosenNames = (choices: ColumnChoices) =>
  Object.values(choices).filter((choice) => typeof choice === 'string');

function namesUserAndItem({ cells }: Row): boolean {
  const fields = meaningsOf(cells).map((meaning) => meaning?.field);
  // The ids in "customer,book,5" only happen to be names.
  const isData = cells.length > 2 && cells.slice(2).every(isValue);
  return fields.includes('user') && fields.includes('item') && !isData;
}

/** The row that has every name in `choices`, or else the usual names of the user and item columns. */
export function namedHeader(sample: Row[], choices: ColumnChoices): Row | undefined {
  const names = chosenNames(choices);
  if (names.length > 0)
    return sample.find(({ cells }) => names.every((name) => positionsOf(name, cells).length > 0));
  const at = sample.findIndex(namesUserAndItem);
  // A header never comes after rows of data.
  const follows = (row: Row) => isRated(row) && row.cells.length === sample[at].cells.length;
  return at < 0 || sample.slice(0, at).some(follows) ? undefined : sample[at];
}

/** Throws if `choices` has a name, given that no row has them all. `first` is the table's first row. */
export function refuseChosenNames(first: Row, choices: ColumnChoices): void {
  const missing = chosenNames(choices).find((name) => positionsOf(name, first.cells).length === 0);
  if (missing === undefined) return;
  throw lineError(
    first.line,
    `there is no column named ${show(missing)} among ${showCells(first)}. ` +
      'In columns, give one of these names or a position counted from 0.',
  );
}

/** Whether the first row of a table is made of names, though perhaps not ones that we know. */
export function startsWithNames([{ cells }, ...below]: Row[]): boolean {
  const meanings = meaningsOf(cells);
  if (meanings.some((_, position) => isValue(cells[position]))) return false;
  return meanings.some((meaning, position) => {
    if (meaning) return true;
    const column = below.map((row) => row.cells[position]).filter((cell) => !isAbsent(cell));
    // Among ids, one word above one or two numbers shows nothing.
    return !isAbsent(cells[position]) && column.length >= (position < 2 ? 3 : 1) && column.every(isValue);
  });
}
