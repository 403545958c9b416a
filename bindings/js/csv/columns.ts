import { show } from '../errors.js';
import { showCells } from './header.js';
import { FIELDS, isBystander, isIdField, meaningsOf, positionsOf } from './names.js';
import { isAbsent, toNumber } from './numbers.js';
import { lineError, type Row } from './rows.js';
import { isTime } from './times.js';
import type { ColumnChoices, Field } from './types.js';

export type Positions = Partial<Record<Field, number>>;

const USUAL_POSITIONS: Positions = { user: 0, item: 1, rating: 2, time: 3 };

/** The top of the widest scale that ratings commonly have. */
const LARGEST_LIKELY_RATING = 100;

const isTaken = (positions: Positions, position: number) => Object.values(positions).includes(position);

/** Whether a column has values, and all of them pass `test`. */
function holdsOnly(rows: Row[], position: number, test: (cell: string) => boolean): boolean {
  const filled = rows.map(({ cells }) => cells[position]).filter((cell) => !isAbsent(cell));
  return filled.length > 0 && filled.every(test);
}

function onlyOne(candidates: number[], field: Field, header: Row): number | undefined {
  if (candidates.length <= 1) return candidates[0];
  const [first, second] = candidates.map((at) => `${show(header.cells[at])} (position ${at})`);
  throw lineError(
    header.line,
    `the ${field} column could be ${first} or ${second}. Choose with columns: { ${field}: ${candidates[0]} }.`,
  );
}

function chosenPositions(first: Row, width: number, choices: ColumnChoices): Positions {
  const positions: Positions = {};
  for (const field of FIELDS) {
    const choice = choices[field];
    if (choice === undefined || choice === null) continue;
    const position =
      typeof choice === 'string' ? onlyOne(positionsOf(choice, first.cells), field, first)! : choice;
    if (position >= width)
      throw lineError(
        first.line,
        `columns.${field} is ${position}, but the positions run from 0 to ${width - 1}.`,
      );
    if (isTaken(positions, position))
      throw new TypeError(`columns.${field} is ${show(choice)}, but another field has that column.`);
    positions[field] = position;
  }
  return positions;
}

/** The free columns whose names suit `field` best. */
function candidatesFor(field: Field, header: Row, positions: Positions): number[] {
  const all = meaningsOf(header.cells).flatMap((meaning, position) =>
    meaning?.field === field && !isTaken(positions, position) ? { ...meaning, position } : [],
  );
  const best = all.some(({ isWeak }) => !isWeak) ? all.filter(({ isWeak }) => !isWeak) : all;
  const identified = new Set(best.filter(({ isIdentifier }) => isIdentifier).map(({ stem }) => stem));
  return best
    .filter(({ stem, isIdentifier }) => isIdentifier || !identified.has(stem))
    .map(({ position }) => position);
}

/** Reading `user,item,points` as unrated would lose its ratings without a word. */
function refuseUnnamedRating(header: Row, rows: Row[], positions: Positions): void {
  const spare = header.cells.findIndex((_, position) => !isTaken(positions, position));
  const isOnlySpare = header.cells.length === Object.keys(positions).length + 1;
  if (!isOnlySpare && spare !== USUAL_POSITIONS.rating) return;
  const name = header.cells[spare];
  const isSmall = (cell: string) => Math.abs(toNumber(cell)) <= LARGEST_LIKELY_RATING;
  if (isBystander(name) || !holdsOnly(rows, spare, isSmall)) return;
  throw lineError(
    header.line,
    `the column ${show(name)} could hold ratings. ` +
      `Pass columns: { rating: ${spare} } or { weight: ${spare} } to read it, or { rating: null } to ignore it.`,
  );
}

/** Where each field is in a list with a header. */
export function positionsByName(header: Row, rows: Row[], choices: ColumnChoices): Positions {
  const positions = chosenPositions(header, header.cells.length, choices);
  for (const field of FIELDS.filter((name) => choices[name] === undefined)) {
    const position = onlyOne(candidatesFor(field, header, positions), field, header);
    if (position !== undefined) positions[field] = position;
    else if (isIdField(field)) {
      throw lineError(
        header.line,
        `there is no ${field} column among ${showCells(header)}. Give its name or position, as in ` +
          `columns: { ${field}: ${USUAL_POSITIONS[field]} }. If this is a grid, write user/item in its first cell.`,
      );
    }
  }
  if (choices.rating === undefined && (positions.rating ?? positions.weight) === undefined)
    refuseUnnamedRating(header, rows, positions);
  return positions;
}

/** Where each field is in a list that has no header, and whose first rows have up to `width` cells. */
export function positionsByOrder(rows: Row[], width: number, choices: ColumnChoices): Positions {
  const positions = chosenPositions(rows[0], width, choices);
  const hasUsualIds = (positions.user ?? 0) < 2 && (positions.item ?? 0) < 2;
  for (const field of FIELDS) {
    const position = USUAL_POSITIONS[field];
    if (choices[field] !== undefined || position === undefined) continue;
    if (!isTaken(positions, position) && (hasUsualIds || isIdField(field))) positions[field] = position;
  }
  const isAssumed = (field: Field) => choices[field] === undefined && field in positions;
  const hasTimeForRating = isAssumed('rating') && holdsOnly(rows, 2, isTime);
  const hasOtherOrder = isAssumed('time') && width > 4 && !holdsOnly(rows, 3, isTime);
  // An unquoted decimal comma splits 4,5 into a rating and a time.
  const hasSplitRating = isAssumed('time') && holdsOnly(rows, 3, (cell) => /^(0|25|5|75)$/.test(cell));
  const lacksId = positions.user === undefined || positions.item === undefined;
  if (lacksId || hasTimeForRating || hasOtherOrder || hasSplitRating) {
    throw lineError(
      rows[0].line,
      `there is no header, and rows such as ${showCells(rows[0])} do not look like user, item, rating, time. ` +
        'Give the positions, as in columns: { user: 0, item: 1, time: 2 }.',
    );
  }
  return positions;
}
