import { isNumber, toNumber } from '../cells/numbers.js';
import { isDate, isTime } from '../cells/times.js';
import { Refusal } from '../refusal.js';
import { showCells } from '../sheet/sheet.js';
import type { ReadOptions } from '../types.js';
import { isNumbered } from './header.js';
import { FIELDS, isBystander, isIdField, meaningsOf, positionsLike, type Field } from './names.js';
import { isNumberedByRow, unknownColumns } from './proposal.js';
import { isRatingSized, type Region } from './region.js';

export type Positions = Partial<Record<Field, number>>;

/** Where the fields of a list are. */
export interface ListColumns {
  positions: Positions;
  /** Where to look, in order, when the user is blank. */
  fallbacks: number[];
}

const USUAL_POSITIONS: Positions = { user: 0, item: 1, rating: 2, time: 3 };

/** An unquoted decimal comma splits the rating 4,5 into a rating and a time. */
export const hasSplitRating = (region: Region) =>
  region.holdsOnly(2, (cell) => /^-?\d$/.test(cell)) &&
  region.holdsOnly(3, (cell) => /^(0|25|5|75)$/.test(cell));

export const takenBy = ({ positions, fallbacks }: ListColumns) => [...Object.values(positions), ...fallbacks];

function chosenColumns(region: Region, { columns = {} }: ReadOptions): ListColumns {
  const found: ListColumns = { positions: {}, fallbacks: [] };
  for (const field of FIELDS) {
    for (const choice of [columns[field] ?? []].flat()) {
      const position = region.locate(field, choice);
      if (takenBy(found).includes(position)) {
        const problem = `${region.label(position)} is to be the ${field}, but another field has that column.`;
        throw new Refusal(region.top.line, problem, [], `columns.${field}`);
      }
      if (field in found.positions) found.fallbacks.push(position);
      else found.positions[field] = position;
    }
  }
  return found;
}

/** The free columns whose names suit `field` best. */
export function candidatesFor(field: Field, region: Region, taken: number[]): number[] {
  const all = meaningsOf(region.top.cells).flatMap((meaning, position) =>
    meaning?.field === field && !taken.includes(position) ? { ...meaning, position } : [],
  );
  const best = all.some(({ isWeak }) => !isWeak) ? all.filter(({ isWeak }) => !isWeak) : all;
  const identified = new Set(best.filter(({ isIdentifier }) => isIdentifier).map(({ stem }) => stem));
  return best
    .filter(({ stem, isIdentifier }) => isIdentifier || !identified.has(stem))
    .map(({ position }) => position);
}

function couldBeRatings(region: Region, position: number): Refusal {
  const mayBeCounts = region.holdsOnly(position, (cell) => toNumber(cell) > 0);
  return new Refusal(region.top.line, `the numbers in ${region.label(position)} could be ratings.`, [
    region.suggest('rating', position, 'if they are'),
    ...(mayBeCounts ? [region.suggest('weight', position, 'if they are counts')] : []),
    { options: { columns: { rating: null } }, purpose: 'to ignore them' },
  ]);
}

/** Reading `user,item,points` as unrated would lose its ratings without a word. */
function findUnnamedRating(region: Region, taken: number[]): number | undefined {
  const spare = region.positions.filter((at) => !taken.includes(at) && region.nameAt(at) !== '');
  const value = positionsLike(/^((event|feedback)?value|label|liked)$/, region.top.cells).find((at) =>
    spare.includes(at),
  );
  const position =
    value ?? (spare.length === 1 || spare[0] === USUAL_POSITIONS.rating ? spare[0] : undefined);
  if (position === undefined || isBystander(region.nameAt(position))) return undefined;
  if (!region.holdsOnly(position, isRatingSized)) return undefined;
  const saysRating = (at: number) => region.holdsOnly(at, (kind) => /^rat(e|ed|ing)$/i.test(kind));
  if (value !== undefined && candidatesFor('event', region, []).some(saysRating)) return value;
  throw couldBeRatings(region, position);
}

function findByName(region: Region, found: ListColumns, { columns = {}, events, header }: ReadOptions): void {
  const { positions } = found;
  for (const field of FIELDS) {
    if (columns[field] !== undefined || (field === 'event' && !events)) continue;
    const position = region.onlyOne(field, candidatesFor(field, region, takenBy(found)));
    if (position !== undefined) positions[field] = position;
  }
  const isFree = (at: number) =>
    !takenBy(found).includes(at) && region.nameAt(at) && !region.holdsOnly(at, isDate);
  // Told that unknown names are a header, take the ids from where a file without one has them.
  if (header && (positions.user ?? positions.item) === undefined && isFree(0) && isFree(1))
    Object.assign(positions, { user: 0, item: 1 });
  if (positions.user === undefined || positions.item === undefined)
    throw unknownColumns(region, found, columns);
  if (columns.rating !== undefined || (positions.rating ?? positions.weight) !== undefined) return;
  const rating = findUnnamedRating(region, takenBy(found));
  if (rating !== undefined) positions.rating = rating;
}

function findByOrder(region: Region, found: ListColumns, { columns = {} }: ReadOptions): void {
  const chosen = structuredClone(found);
  const { positions } = found;
  const hasUsualIds = (positions.user ?? 0) < 2 && (positions.item ?? 0) < 2;
  for (const field of FIELDS) {
    const position = USUAL_POSITIONS[field];
    if (columns[field] !== undefined || position === undefined || takenBy(found).includes(position)) continue;
    if (hasUsualIds || isIdField(field)) positions[field] = position;
  }
  const isAssumed = (field: Field) => columns[field] === undefined && field in positions;
  const holds = (field: Field, test: (cell: string) => boolean) =>
    isAssumed(field) && region.holdsOnly(positions[field]!, test);
  if (isAssumed('time') && isAssumed('rating') && hasSplitRating(region)) {
    const problem = `in ${showCells(region.rows[0])}, a decimal comma may have split the rating. Put quotes around it.`;
    throw new Refusal(region.rows[0].line, problem, [], 'columns.time');
  }
  const isUnusual =
    [positions.user, positions.item].includes(undefined) ||
    holds('user', isDate) ||
    holds('item', isDate) ||
    holds('rating', (cell) => isTime(cell) || !isNumber(cell)) ||
    holds('time', (cell) => !isTime(cell) && !isNumber(cell)) ||
    (isAssumed('time') && region.width > 4 && !holds('time', isTime));
  if (isUnusual) throw unknownColumns(region, chosen, columns);
  const ratings = isAssumed('rating') ? region.valuesAt(2).filter(isNumber) : [];
  if (ratings.filter(isRatingSized).length >= ratings.length / 2) return;
  throw isNumberedByRow(region) ? unknownColumns(region, chosen, columns) : couldBeRatings(region, 2);
}

/** Finds the fields of a list: where the caller says, and otherwise by name or, without names, by order. */
export function findColumns(region: Region, options: ReadOptions): ListColumns {
  const found = chosenColumns(region, options);
  const hasNames = region.header && !isNumbered(region.header.cells);
  (hasNames ? findByName : findByOrder)(region, found, options);
  if (options.events && found.positions.event === undefined)
    throw new Refusal(
      region.top.line,
      `there is no event column among ${showCells(region.top)}.`,
      [],
      'columns.event',
    );
  return found;
}
